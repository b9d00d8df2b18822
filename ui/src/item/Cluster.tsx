import { Merge, Search, Split } from "lucide-react";
import type { ReactNode } from "react";
import type { Detail, Item } from "../api/generated";
import { runCommand } from "../commands/registry";
import { isMerged } from "../fix/words";
import { Button } from "../parts/Button";
import { PriorityMark } from "../parts/notes";
import { day, useNow } from "../parts/time";
import { count } from "../parts/words";
import { useCrewOn } from "../shell/crew";
import { openItem } from "../shell/place";
import { investigable, investigate, useWorking } from "./asks";
import { isClustered, merge, split } from "./clusters";
import styles from "./DetailPane.module.css";
import { Waiting } from "./Waiting";

/** The rest of an item's cluster, who waits on it, and the ways to change it. */
export function Cluster({ detail }: { detail: Detail }) {
  const { notes = [], waiting = [] } = detail;
  return (
    <>
      {detail.repeats.length > 0 && <Repeats detail={detail} />}
      {notes.length > 0 && (
        <section className={styles.section} aria-label="Follow-ups">
          <header>
            <h3>{count(notes.length, "follow-up")}</h3>
          </header>
          <Members items={notes} />
        </section>
      )}
      {waiting.length > 0 && !isMerged(detail.fix) && <Waiting waiting={waiting} />}
      {detail.perhaps_repeats.length > 0 && (
        <section className={styles.section} aria-label="May be the same">
          <header>
            <h3>May be the same</h3>
          </header>
          <Members
            items={detail.perhaps_repeats}
            button={({ key }) => (
              <Button
                small
                look="quiet"
                icon={Merge}
                aria-label="Merge"
                onClick={() => merge([detail.key, key])}
              />
            )}
          />
        </section>
      )}
      <div className={styles.regroup}>
        <Button small look="quiet" icon={Merge} command="merge" onClick={() => runCommand("merge")}>
          Merge with…
        </Button>
        {isClustered(detail) && (
          <Button small look="quiet" icon={Split} command="split" onClick={() => runCommand("split")}>
            Split this out
          </Button>
        )}
      </div>
    </>
  );
}

function Repeats({ detail: { key, repeats, follows, withheld, work } }: { detail: Detail }) {
  const crewOn = useCrewOn();
  const busy = useWorking(key, work);
  const cluster = investigable(
    key,
    repeats.map((item) => item.key),
  );
  return (
    <section className={styles.section} aria-label="Repeats">
      <header>
        <h3>{follows ? "Adds to" : `Reported ${count(repeats.length, "more time")}`}</h3>
        {crewOn && !withheld && !follows && (
          <Button small look="quiet" icon={Search} busy={busy} onClick={() => investigate(cluster)}>
            {`Investigate all ${cluster.length}`}
          </Button>
        )}
      </header>
      <Members items={repeats} />
    </section>
  );
}

const splitOut = ({ key }: Item) => (
  <Button small look="quiet" icon={Split} aria-label="Split out" onClick={() => split([key])} />
);

function Members({ items, button = splitOut }: { items: Item[]; button?: (item: Item) => ReactNode }) {
  const now = useNow();
  return (
    <ul className={styles.repeats}>
      {items.map((item) => (
        <li key={item.key} data-where={item.summary}>
          <button type="button" onClick={() => openItem(item.key)}>
            <PriorityMark priority={item.priority} />
            <span dir="auto">{item.summary}</span>
            <small>
              {item.channel_label} · {day(item.posted_at, now)}
            </small>
          </button>
          {button(item)}
        </li>
      ))}
    </ul>
  );
}
