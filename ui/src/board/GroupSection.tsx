import { ChevronRight } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import type { List } from "../list/useList";
import { Button } from "../parts/Button";
import styles from "./Board.module.css";
import { keysOf, type Section, SHORT, STEP } from "./sections";

type Props = { section: Section; list: List; setLimit: (limit: number) => void; children: ReactNode };

export function GroupSection({
  section: { id, title, total, fold, rows, shown },
  list,
  setLimit,
  children,
}: Props) {
  const section = useRef<HTMLElement>(null);
  const opened = shown.length > 0;
  const hidden = rows.length - shown.length;
  const cursorOn = (line: string) => list.cursor === `${line}/${id}` || undefined;
  const heading = (
    <>
      {title} <span>{total.toLocaleString()}</span>
    </>
  );

  function toggle() {
    flushSync(() => {
      setLimit(opened ? 0 : STEP);
      list.setPicked(`fold/${id}`);
    });
    // Folds stand last, so their rows would open below the window's edge.
    if (!opened) section.current?.scrollIntoView({ block: "nearest" });
  }

  function showMore() {
    setLimit(shown.length + STEP);
    list.goTo({ id: rows[shown.length]?.key ?? "", keys: [] });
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
          <Button small look="quiet" onClick={() => setLimit(SHORT)}>
            Show fewer
          </Button>
        )}
        {id === "looks_resolved" && (
          <Button small look="quiet" onClick={resolveAll}>
            Resolve all
          </Button>
        )}
      </header>
      <ul>{children}</ul>
      {opened && hidden > 0 && (
        <div className={styles.more} data-cursor={cursorOn("more")}>
          <button type="button" data-main onClick={showMore}>
            Show {Math.min(hidden, STEP)} more{hidden > STEP && ` of ${hidden.toLocaleString()}`}
          </button>
        </div>
      )}
      {opened && hidden === 0 && total > rows.length && (
        <p className={styles.rest}>The other {(total - rows.length).toLocaleString()} are in the Ledger.</p>
      )}
    </section>
  );
}
