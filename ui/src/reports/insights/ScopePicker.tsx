import { useState } from "react";
import type { InsightsRequest, Overview } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Input, Select } from "../../parts/inputs";
import page from "../../parts/page.module.css";
import { channelOptions } from "../../shell/workspaces";
import { insightsScope, type Scope } from "../state";
import styles from "./Insights.module.css";

const periods: Record<Scope["period"], string> = {
  7: "7 days",
  30: "30 days",
  90: "90 days",
  all: "All time",
  custom: "Between two days",
};

export function requestOf({ channel, period, dates }: Scope): InsightsRequest {
  const where = channel ? { channel: [channel] } : {};
  if (period === "all") return where;
  return period === "custom" ? { ...where, dates } : { ...where, days: Number(period) };
}

export function ScopePicker({ overview }: { overview: Overview }) {
  const scope = insightsScope.useValue();
  const change = (changed: Partial<Scope>) => insightsScope.set({ ...scope, ...changed });
  // Half a date would be refused, so they wait for Apply.
  const [first, setFirst] = useState(scope.dates.start_date ?? "");
  const [last, setLast] = useState(scope.dates.end_date ?? "");
  return (
    <form
      className={`${page.inline} ${styles.scope}`}
      onSubmit={(event) => {
        event.preventDefault();
        change({ dates: { start_date: first.trim() || undefined, end_date: last.trim() || undefined } });
      }}
    >
      <Select<string>
        aria-label="Channel"
        value={scope.channel}
        options={{ "": "All channels", ...channelOptions(overview) }}
        onChange={(channel) => change({ channel })}
      />
      <Select
        aria-label="Period"
        value={scope.period}
        options={periods}
        onChange={(period) => change({ period })}
      />
      {scope.period === "custom" && (
        <>
          <Input
            aria-label="First day"
            placeholder="YYYY-MM-DD"
            value={first}
            onChange={(event) => setFirst(event.target.value)}
          />
          to
          <Input
            aria-label="Last day"
            placeholder="today"
            value={last}
            onChange={(event) => setLast(event.target.value)}
          />
          <Button type="submit">Apply</Button>
        </>
      )}
    </form>
  );
}
