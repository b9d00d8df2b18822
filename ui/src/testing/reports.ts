import type { Figures, Insights, Judged, Report, WatchEntry, WatchPreview } from "../api/generated";
import { everything } from "../ledger/filter";

export const watch = (name: string, change: Partial<WatchEntry> = {}): WatchEntry => ({
  name,
  text: JSON.stringify({ name }),
  line: "1 channel, 2 matchers",
  schedule: "0 17 * * 1-5",
  paused: false,
  next_run_at: null,
  last_run: null,
  problem: null,
  ...change,
});

export const report = (id: number, change: Partial<Report> = {}): Report => ({
  id,
  watch: "plans",
  kind: "run",
  at: "2026-03-02T16:00:00Z",
  period: "2 Mar 2026",
  hits: 2,
  model: null,
  problem: null,
  is_kept: true,
  markdown: `# Report ${id}`,
  memory: null,
  warnings: [],
  ...change,
});

export const judged = (key: string, change: Partial<Judged> = {}): Judged => ({
  channel: "C-support",
  ts: key,
  matcher: "plan",
  outcome: "hit",
  reason: "Matched plan",
  key,
  channel_label: "#support",
  user: "U1",
  user_name: "Ana",
  posted_at: "2026-03-02T09:00:00Z",
  text: `Message ${key}`,
  plain_text: `Message ${key}`,
  permalink: null,
  ...change,
});

export const preview = (anchors: Judged[], ignored: Judged[] = []): WatchPreview => ({
  name: "plans",
  anchors,
  ignored,
  scanned: anchors.length + ignored.length,
  hit_count: anchors.length,
  ignored_count: ignored.length,
  unsure_count: 0,
  has_more: false,
  not_carried_over: [],
  warnings: [],
});

export const figures = (label: string, bugs: number, questions: number): Figures => ({
  label,
  items: bugs + questions,
  by_category: [
    { category: "bug-report", items: bugs },
    { category: "question", items: questions },
  ],
  first_reply: { count: bugs, median_secs: bugs ? 720 : null, p90_secs: bugs ? 12_600 : null },
  resolution: { count: 0, median_secs: null, p90_secs: null },
  filter: { ...everything, search: `on:${label}` },
});

export const insights = (change: Partial<Insights> = {}): Insights => ({
  first_day: "2026-03-01",
  last_day: "2026-03-02",
  total: figures("all", 2, 3),
  step: "day",
  over_time: [figures("2026-03-01", 0, 0), figures("2026-03-02", 2, 3)],
  channels: [{ channel: "C-support", ...figures("#support", 2, 3) }],
  backlog: [{ label: "2 to 7 days", items: 4, waiting: 1, filter: { ...everything, search: "is:open" } }],
  clusters: [],
  asked_again: [
    {
      key: "a",
      summary: "How do I export?",
      category: "question",
      items: 3,
      people: 2,
      last_at: "2026-03-02T09:00:00Z",
      permalink: null,
    },
  ],
  caveat: null,
  ...change,
});

/** An answer that comes when the test says so. */
export function held<Value>() {
  let release = (_: Value) => {};
  const answer = new Promise<Value>((resolve) => {
    release = resolve;
  });
  return { answer, release };
}
