import type { Waiter } from "../api/generated";
import { inFull, moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import { openItem } from "../shell/place";
import styles from "./DetailPane.module.css";

export function Waiting({ waiting }: { waiting: Waiter[] }) {
  const now = useNow();
  return (
    <section className={styles.section} aria-label="Waiting">
      <header>
        <h3>{count(waiting.length, "person", "people")} waiting</h3>
      </header>
      <ul className={styles.repeats}>
        {waiting.map(({ user, user_name, key, channel_label, since }) => (
          <li key={user}>
            <button type="button" onClick={() => openItem(key)}>
              <span dir="auto">{user_name}</span>
              <small title={inFull(since)} data-wide>
                <bdi>{channel_label}</bdi> · since {moment(since, now)}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
