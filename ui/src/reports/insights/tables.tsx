// The figures that stand in rows. Each row leads to its items.

import { useState } from "react";
import type { Backlog, ChannelFigures, Durations, Repeat } from "../../api/generated";
import { Button } from "../../parts/Button";
import { figure } from "../../parts/locale";
import page from "../../parts/page.module.css";
import { day, useNow } from "../../parts/time";
import { categories, count } from "../../parts/words";
import { openItem } from "../../shell/place";
import { share } from "./charts";
import charts from "./charts.module.css";
import styles from "./Insights.module.css";
import { showItems } from "./showItems";
import { span } from "./words";

const AT_FIRST = 10;

export function BacklogBars({ backlog }: { backlog: Backlog[] }) {
  const most = Math.max(0, ...backlog.map(({ items }) => items));
  if (most === 0) return <p className={page.muted}>Nothing is open.</p>;
  return (
    <div className={charts.chart}>
      <div className={charts.legend}>
        <span>
          <i data-fill="solid" /> Waiting for an answer
        </span>
        <span>
          <i data-fill="light" /> Other open items
        </span>
      </div>
      <ul className={styles.rows}>
        {backlog.map(({ label, items, waiting, filter }) => {
          const name = `${label} ${figure(items)} open, ${figure(waiting)} waiting for an answer`;
          return (
            <li key={label}>
              <button type="button" aria-label={name} title={name} onClick={() => showItems(filter)}>
                <span className={styles.age}>{label}</span>{" "}
                <span className={charts.track}>
                  {waiting > 0 && <i data-fill="solid" style={{ width: share(waiting, most) }} />}
                  {items > waiting && <i data-fill="light" style={{ width: share(items - waiting, most) }} />}
                </span>
                <strong className={styles.amount}>{figure(items)}</strong>
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function Repeats({ repeats, none }: { repeats: Repeat[]; none: string }) {
  const now = useNow();
  if (repeats.length === 0) return <p className={page.muted}>{none}</p>;
  return (
    <ul className={styles.rows}>
      {repeats.map(({ key, summary, category, items, people, last_at }) => (
        <li key={key}>
          <button
            type="button"
            title={`${summary}\n${categories[category]}, last seen ${day(last_at, now)}`}
            onClick={() => openItem(key)}
          >
            <span className={styles.summary} dir="auto">
              {summary}
            </span>{" "}
            <span className={page.meta}>{count(people, "person", "people")}</span>{" "}
            <strong className={styles.amount}>×{figure(items)}</strong>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function ChannelTable({ channels }: { channels: ChannelFigures[] }) {
  const [all, setAll] = useState(false);
  return (
    <>
      <table className={styles.channels}>
        <thead>
          <tr>
            <th>Channel</th>
            <th>Items</th>
            <th>First reply</th>
            <th>Resolution</th>
          </tr>
        </thead>
        <tbody>
          {(all ? channels : channels.slice(0, AT_FIRST)).map((row) => (
            <tr key={row.channel}>
              <td>
                <button type="button" dir="auto" onClick={() => showItems(row.filter)}>
                  {row.label}
                </button>
              </td>
              <td>{figure(row.items)}</td>
              <TimesCell {...row.first_reply} />
              <TimesCell {...row.resolution} />
            </tr>
          ))}
        </tbody>
      </table>
      {!all && channels.length > AT_FIRST && (
        <Button small look="quiet" onClick={() => setAll(true)}>
          {`Show ${figure(channels.length - AT_FIRST)} more`}
        </Button>
      )}
    </>
  );
}

function TimesCell({ median_secs, p90_secs }: Durations) {
  return (
    <td>
      {span(median_secs)}
      {p90_secs !== null && <span className={page.muted}> · {span(p90_secs)}</span>}
    </td>
  );
}
