import type { DigestEntry } from "../api/generated";
import { PriorityMark } from "../parts/notes";
import { openItem } from "../shell/place";
import styles from "./Today.module.css";

export function TopItems({ entries }: { entries: DigestEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <ol className={styles.entries} aria-label="Top items">
      {entries.map(({ key, priority, summary, channel_label }) => (
        <li key={key}>
          <button type="button" onClick={() => openItem(key)}>
            <PriorityMark priority={priority} />
            <span dir="auto" title={summary}>
              {summary}
            </span>
            <small>{channel_label}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}
