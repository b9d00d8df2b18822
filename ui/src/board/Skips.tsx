import type { Skip } from "../api/generated";
import type { Line, List } from "../list/useList";
import { figure } from "../parts/locale";
import { Tag } from "../parts/notes";
import { openItem } from "../shell/place";
import styles from "./Board.module.css";
import { SHORT } from "./sections";

const MORE = "more/skips";
const lineOf = ({ key }: Skip) => `skip/${key}`;
const shownOf = (skips: Skip[], all: boolean) => (all ? skips : skips.slice(0, SHORT));

export function skipLines(skips: Skip[], all: boolean): Line[] {
  const shown = shownOf(skips, all).map(lineOf);
  return [...shown, ...(shown.length < skips.length ? [MORE] : [])].map((id) => ({ id, keys: [] }));
}

type Props = { skips: Skip[]; list: List; all: boolean; showAll: () => void };

/** The mentions for which Auto has started no session. It is never folded, as the owner counts on Auto. */
export function Skips({ skips, list, all, showAll }: Props) {
  if (skips.length === 0) return null;
  const shown = shownOf(skips, all);
  return (
    <section aria-label="Skipped by Auto" data-group="skips">
      <header className={styles.group}>
        <h2>
          Skipped by Auto <span>{figure(skips.length)}</span>
        </h2>
      </header>
      <ul className={styles.lines}>
        {shown.map((skip) => (
          <li key={skip.key}>
            <div className={styles.line} data-cursor={list.cursor === lineOf(skip) || undefined}>
              <button type="button" data-main onClick={() => openItem(skip.key)}>
                <span dir="auto">{skip.summary}</span>
                {skip.waits && <Tag>Starts later</Tag>}
                <small title={skip.reason}>
                  <bdi>{skip.reason}</bdi>
                </small>
              </button>
            </div>
          </li>
        ))}
      </ul>
      {shown.length < skips.length && (
        <div className={styles.more} data-cursor={list.cursor === MORE || undefined}>
          <button type="button" data-main onClick={showAll}>
            Show {skips.length - shown.length} more
          </button>
        </div>
      )}
    </section>
  );
}
