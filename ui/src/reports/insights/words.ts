import type { Durations, TimeStep } from "../../api/generated";

const UNITS = [
  { from: 48 * 3600, seconds: 24 * 3600, unit: "d" },
  { from: 3600, seconds: 3600, unit: "h" },
  { from: 60, seconds: 60, unit: "min" },
];

/** Such as "45 s", "12 min", "3.5 h" or "2.1 d". */
export function span(secs: number | null): string {
  if (secs === null) return "–";
  const { seconds, unit } = UNITS.find(({ from }) => secs >= from) ?? { seconds: 1, unit: "s" };
  const amount = secs / seconds;
  return `${amount.toLocaleString(undefined, { maximumFractionDigits: amount < 10 ? 1 : 0 })}\u00a0${unit}`;
}

export const spans = ({ median_secs, p90_secs }: Durations) =>
  `median ${span(median_secs)}, 90th percentile ${span(p90_secs)}`;

const formats = {
  short: new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }),
  month: new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric" }),
  full: new Intl.DateTimeFormat(undefined, { dateStyle: "medium" }),
};

export function dayName(day: string, format: keyof typeof formats = "full"): string {
  // With a time it is read as a local day; alone it would be UTC's.
  const date = new Date(`${day}T12:00`);
  return Number.isNaN(date.getTime()) ? day : formats[format].format(date);
}

/** The day, week or month that begins on this day. */
export const stepName = (day: string, step: TimeStep) =>
  step === "month" ? dayName(day, "month") : `${step === "week" ? "Week of " : ""}${dayName(day)}`;
