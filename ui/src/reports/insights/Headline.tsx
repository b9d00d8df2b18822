import type { Durations, Insights } from "../../api/generated";
import { figure } from "../../parts/locale";
import { count } from "../../parts/words";
import styles from "./Insights.module.css";
import { showItems } from "./showItems";
import { span } from "./words";

export function Headline({ insights: { total, backlog }, period }: { insights: Insights; period: string }) {
  const sum = (of: "items" | "waiting") => figure(backlog.reduce((sum, age) => sum + age[of], 0));
  return (
    <dl className={`${styles.headline} ${styles.wide}`} data-headline>
      <div>
        <dt>Items</dt>
        <dd>
          <button
            type="button"
            aria-label={count(total.items, "item")}
            onClick={() => showItems(total.filter)}
          >
            {figure(total.items)}
          </button>
        </dd>
        <dd>{period}</dd>
      </div>
      <Time title="First reply, median" {...total.first_reply} />
      <Time title="Resolution, median" {...total.resolution} />
      <div>
        <dt>Open</dt>
        <dd>{sum("items")}</dd>
        <dd>{sum("waiting")} waiting for an answer</dd>
      </div>
    </dl>
  );
}

function Time({ title, count: items, median_secs, p90_secs }: Durations & { title: string }) {
  return (
    <div>
      <dt>{title}</dt>
      <dd>{span(median_secs)}</dd>
      <dd>{items > 0 ? `90% within ${span(p90_secs)} · ${count(items, "item")}` : "No item has one"}</dd>
    </div>
  );
}
