import { ChevronRight } from "lucide-react";
import { type ReactNode, type RefObject, useRef } from "react";
import { flushSync } from "react-dom";
import type { Row } from "../api/generated";
import { ManyRows } from "../later/standIns";
import type { Placing } from "../list/RowFrame";
import type { List } from "../list/useList";
import { Button } from "../parts/Button";
import { figure } from "../parts/locale";
import styles from "./Board.module.css";
import { keysOf, type Section, SHORT } from "./sections";

/** Up to this many rows are all drawn, in view or not. */
const FEW = 30;

type Props = {
  section: Section;
  list: List;
  scroller: RefObject<HTMLElement | null>;
  setWhole: (whole: boolean) => void;
  drawRow: (row: Row, placing?: Placing) => ReactNode;
};

export function GroupSection({
  section: { id, title, total, hasMore, fold, rows, shown },
  list,
  scroller,
  setWhole,
  drawRow,
}: Props) {
  const section = useRef<HTMLElement>(null);
  const opened = shown.length > 0;
  const hidden = rows.length - shown.length;
  const cursorOn = (line: string) => list.cursor === `${line}/${id}` || undefined;
  const heading = (
    <>
      {title} <span>{figure(total) + (hasMore ? "+" : "")}</span>
    </>
  );

  function toggle() {
    flushSync(() => {
      setWhole(!opened);
      list.setPicked(`fold/${id}`);
    });
    // Folds stand last, so their rows would open below the window's edge.
    if (!opened) section.current?.scrollIntoView({ block: "nearest" });
  }

  function showMore() {
    setWhole(true);
    list.goTo({ id: rows[shown.length]?.key ?? "", keys: [] });
  }

  function showFewer() {
    flushSync(() => {
      setWhole(false);
      list.setPicked(`more/${id}`);
    });
    // The header sticks, so it may have been pressed thousands of rows further down.
    section.current?.scrollIntoView({ block: "nearest" });
  }

  function resolveAll() {
    const lines = rows.map((row) => ({ id: row.key, keys: keysOf(row) }));
    list.actOn(lines, { kind: "resolve" });
  }

  return (
    <section ref={section} aria-label={title} data-group={id}>
      <header className={styles.group} data-fold={fold || undefined} data-cursor={cursorOn("fold")}>
        <h2>
          {fold ? (
            <button type="button" data-main aria-expanded={opened} onClick={toggle}>
              <ChevronRight aria-hidden />
              {heading}
            </button>
          ) : (
            heading
          )}
        </h2>
        {!fold && shown.length > SHORT && (
          <Button small look="quiet" onClick={showFewer}>
            Show fewer
          </Button>
        )}
        {id === "looks_resolved" && (
          <Button small look="quiet" onClick={resolveAll}>
            Resolve all
          </Button>
        )}
      </header>
      {shown.length > FEW ? (
        <ManyRows rows={shown} cursor={list.index - list.indexOf(shown[0]?.key)} {...{ scroller, drawRow }} />
      ) : (
        <ul>{shown.map((row) => drawRow(row))}</ul>
      )}
      {opened && hidden > 0 && (
        <div className={styles.more} data-cursor={cursorOn("more")}>
          <button type="button" data-main onClick={showMore}>
            Show {figure(hidden)} more
          </button>
        </div>
      )}
      {opened && hidden === 0 && (hasMore || total > rows.length) && (
        <p className={styles.rest}>
          {hasMore ? "Older ones" : `The other ${figure(total - rows.length)}`} are in the Ledger.
        </p>
      )}
    </section>
  );
}
