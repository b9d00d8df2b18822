// The charts over time. Each bar is a button, and says its figures in its name.

import type { ComponentProps, ReactNode } from "react";
import type { Figures, Insights } from "../../api/generated";
import { figure } from "../../parts/locale";
import page from "../../parts/page.module.css";
import { categories, count } from "../../parts/words";
import styles from "./charts.module.css";
import { showItems } from "./showItems";
import { dayName, span, spans, stepName } from "./words";

const MOST_LABELS = 5;

export const share = (part: number, whole: number) => `${whole > 0 ? (100 * part) / whole : 0}%`;

export function Volume({ insights }: { insights: Insights }) {
  const { total, over_time, step } = insights;
  const most = Math.max(...over_time.map(({ items }) => items));
  function column({ label, items, by_category, filter }: Figures) {
    if (items === 0) return null;
    const when = stepName(label, step);
    return (
      <div className={styles.stack} style={{ height: share(items, most) }}>
        <Bar
          className={styles.sum}
          name={`${when}: ${count(items, "item")}`}
          onClick={() => showItems(filter)}
        >
          <span>{figure(items)}</span>
        </Bar>
        {by_category
          .filter(({ items }) => items > 0)
          .map(({ category, items }) => (
            <Bar
              key={category}
              data-fill={category}
              style={{ flexGrow: items }}
              name={`${when}, ${categories[category]}: ${count(items, "item")}`}
              onClick={() => showItems(filter, category)}
            />
          ))}
      </div>
    );
  }
  return (
    <div className={styles.chart} data-tall>
      <div className={styles.legend}>
        {total.by_category.map(({ category, items }) => (
          <button key={category} type="button" onClick={() => showItems(total.filter, category)}>
            <i data-fill={category} />
            {categories[category]} <strong>{figure(items)}</strong>
          </button>
        ))}
      </div>
      <Columns insights={insights} top={figure(most)} column={column} />
    </div>
  );
}

export function Times({ insights, of }: { insights: Insights; of: "first_reply" | "resolution" }) {
  const { total, over_time, step } = insights;
  if (total[of].count === 0) return <p className={page.muted}>No item of this period has one.</p>;
  const most = Math.max(...over_time.map((figures) => figures[of].p90_secs ?? 0));
  function column({ label, filter, [of]: times }: Figures) {
    if (times.count === 0) return null;
    return (
      <Bar
        className={styles.times}
        name={`${stepName(label, step)}: ${spans(times)}, of ${count(times.count, "item")}`}
        onClick={() => showItems(filter)}
      >
        <i data-fill="light" style={{ height: share(times.p90_secs ?? 0, most) }} />
        <i data-fill="solid" style={{ height: share(times.median_secs ?? 0, most) }} />
      </Bar>
    );
  }
  return (
    <div className={styles.chart}>
      <div className={styles.legend}>
        <span>
          <i data-fill="solid" /> Median
        </span>
        <span>
          <i data-fill="light" /> 90th percentile
        </span>
      </div>
      <Columns insights={insights} top={span(most)} column={column} />
    </div>
  );
}

function Bar({ name, ...rest }: ComponentProps<"button"> & { name: string }) {
  return <button type="button" aria-label={name} title={name} {...rest} />;
}

type ColumnsProps = { insights: Insights; top: string; column: (figures: Figures) => ReactNode };

function Columns({ insights: { over_time, step }, top, column }: ColumnsProps) {
  const every = Math.ceil(over_time.length / MOST_LABELS);
  return (
    <div className={styles.plot}>
      <div className={styles.scale} aria-hidden>
        <span>{top}</span>
        <span>0</span>
      </div>
      {over_time.map((figures, index) => (
        <div key={figures.label} className={styles.column}>
          {column(figures)}
          {/* The last would have no room to its right. */}
          {index % every === 0 && index + every / 2 <= over_time.length && (
            <span className={styles.day} data-centred={every === 1 || undefined} aria-hidden>
              {dayName(figures.label, step === "month" ? "month" : "short")}
            </span>
          )}
        </div>
      ))}
    </div>
  );
}
