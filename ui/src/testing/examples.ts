// Invented answers of the core, for tests to vary.

import type {
  Board,
  ConnectionStatus,
  Coverage,
  CrewStatus,
  Detail,
  Exchange,
  ImportReport,
  Installed,
  Member,
  Memory,
  Overview,
  Post,
  RadarError,
  Row,
  Run,
  SessionsStatus,
  Setting,
} from "../api/generated";

const AT = "2026-03-02T09:00:00Z";

export const problem = (code: RadarError["code"]): RadarError => ({
  code,
  message: `Cause of ${code}.`,
  hint: "The remedy.",
});

export const connection = (change: Partial<ConnectionStatus> = {}): ConnectionStatus => ({
  name: "default",
  state: "running",
  behind_since: null,
  mentions_checked_at: null,
  mentions_problem: null,
  source: "token",
  workspace_name: "Acme",
  workspace_url: null,
  user_id: "U1",
  user_name: "Owner",
  capabilities: null,
  missing_scopes: [],
  live: null,
  problem: null,
  ...change,
});

export const coverage = (label: string, change: Partial<Coverage> = {}): Coverage => ({
  channel: `C-${label.slice(1)}`,
  name: label.slice(1),
  label,
  workspace: "Acme",
  watched: true,
  items: 1,
  complete_from: AT,
  complete_until: AT,
  gaps: [],
  threads_checked_at: AT,
  threads_behind: 0,
  problem: null,
  ...change,
});

export const setting = (key: string, value: Setting["value"]): Setting => ({
  key,
  value,
  default: "",
  secret: false,
  help: "",
});

export const agents = (change: Partial<CrewStatus> = {}): CrewStatus => ({
  state: "on",
  line: "Crew on",
  problem: null,
  retry_at: null,
  active: [],
  spent_today_usd: 0,
  daily_cap_usd: 5,
  ...change,
});

export const sessionsStatus = (change: Partial<SessionsStatus> = {}): SessionsStatus => ({
  is_set_up: true,
  unattended: false,
  granted_until: null,
  auto: false,
  active: 0,
  waiting: 0,
  unread: 0,
  pulls_problem: null,
  ...change,
});

export const member = (id: string, name: string, change: Partial<Member> = {}): Member => ({
  id,
  name,
  role: `The job of ${name}.`,
  working: false,
  doing: "Idle",
  last_run_at: null,
  last_run: null,
  ...change,
});

export const run = (id: number, change: Partial<Run> = {}): Run => ({
  id,
  member: "lead",
  job: "triage",
  state: "done",
  title: "Triage 3 items",
  by_owner: false,
  keys: [],
  queued_at: AT,
  started_at: AT,
  ended_at: AT,
  doing: null,
  result: null,
  problem: null,
  warning: null,
  model: null,
  usage: { input_tokens: 0, output_tokens: 0, cost_usd: 0 },
  ...change,
});

export const memory = (id: number, text: string, change: Partial<Memory> = {}): Memory => ({
  id,
  text,
  topic: "product",
  state: "kept",
  by_owner: true,
  evidence: [],
  updated_at: AT,
  lapses_at: null,
  ...change,
});

export const installed = (change: Partial<Installed> = {}): Installed => ({
  claude: { path: "/bin/claude", version: "2.1.300", credential: "your Claude subscription", problem: null },
  gh: { path: "/bin/gh", version: "2.80.0", credential: null, problem: null },
  ollama: { path: null, version: null, credential: null, problem: problem("program_missing") },
  ...change,
});

/** The crew's settings at their defaults, but for `change`. */
export const crewSettings = (change: Record<string, Setting["value"]> = {}): Setting[] =>
  Object.entries({
    crew_runtime: "none",
    crew_enabled: false,
    model: "",
    model_provider: "auto",
    model_api_url: "",
    model_api_key: "",
    model_tools: "auto",
    model_price: "",
    model_fallbacks: "",
    claude_command: "",
    claude_env: "",
    gh_command: "",
    gh_env: "",
    repositories: [],
    no_model_channels: [],
    crew_daily_cap_usd: 5,
    prompt_lead: "",
    prompt_investigator: "",
    prompt_watcher: "",
    ...change,
  }).map(([key, value]) => setting(key, value));

export const overview = (change: Partial<Overview> = {}): Overview => ({
  state: "running",
  line: "Watching 1 channel · running",
  problem: null,
  first_run: false,
  sample: false,
  paused: false,
  polling: false,
  connections: [connection()],
  last_poll_at: AT,
  next_poll_at: null,
  next_digest_at: null,
  complete: true,
  coverage: [],
  crew: [],
  agents: agents({ state: "not_set_up", line: "No model is set up" }),
  sessions: sessionsStatus({ is_set_up: false }),
  grants: [],
  importing: null,
  item_count: 3,
  ...change,
});

/** With a runtime set up, and the crew on unless `change` says otherwise. */
export const crewed = (change: Partial<CrewStatus> = {}) => overview({ agents: agents(change) });

export const exchange = (
  id: number,
  question: string,
  answer: string,
  change: Partial<Run> = {},
): Exchange => ({
  run: run(id, { job: "chat", by_owner: true, ...change }),
  question: [{ type: "text", text: question }],
  answer: answer ? [{ type: "text", text: answer }] : [],
});

/** One workspace, in this state for this cause. */
export function troubled(
  state: Overview["state"],
  code: RadarError["code"],
  change: Partial<ConnectionStatus> = {},
) {
  const trouble = { state, problem: problem(code) };
  return overview({ ...trouble, complete: false, connections: [connection({ ...trouble, ...change })] });
}

export const row = (key: string, change: Partial<Row> = {}): Row => ({
  key,
  reason: "No answer yet",
  action: "reply",
  priority: "p2",
  category: "question",
  summary: `Summary of ${key}`,
  channel: "C1",
  channel_name: "support",
  channel_label: "#support",
  workspace: "Acme",
  user_name: "Asker",
  since: AT,
  as_of: null,
  due_at: null,
  overdue: false,
  bumps: 0,
  reopened: false,
  has_draft: false,
  stale_replies: 0,
  links: [],
  hand_off: null,
  fix: null,
  work: null,
  withheld: false,
  cluster_size: 0,
  members: [],
  posts: 1,
  snoozed_until: null,
  permalink: null,
  ...change,
});

export const board = (rows: Row[], change: Partial<Board> = {}): Board => ({
  today: "A quiet day.",
  lead_today: null,
  picks: [],
  needs: {
    count: rows.length,
    groups: [{ id: "unanswered", title: "Unanswered", total: rows.length, rows }],
  },
  folds: [],
  waiting_for_lead: 0,
  stale_drafts: 0,
  fixes: [],
  batches: [],
  skips: [],
  ...change,
});

export const importReport = (change: Partial<ImportReport> = {}): ImportReport => ({
  kind: "export",
  channels: 1,
  messages: 2,
  stored: 2,
  known: 0,
  not_messages: 0,
  new_items: 2,
  new_replies: 0,
  skipped: [],
  unreadable: [],
  taken_over: { verdicts: 0, drafts: 0, handled: 0 },
  cancelled: false,
  ...change,
});

export const post = (ts: string, text: string): Post => ({
  ts,
  posted_at: AT,
  user: "U2",
  user_name: "Asker",
  is_bot: false,
  by_owner: false,
  text,
  plain_text: text,
  markup: [{ type: "text", text }],
  edited: false,
  deleted: false,
  reactions: [],
  files: [],
});

export const detail = (key: string, change: Partial<Detail> = {}): Detail => ({
  ...post("100.000000", `Message of ${key}`),
  message: post("100.000000", `Message of ${key}`),
  key,
  replies: [],
  thread_checked_at: AT,
  thread_behind: false,
  as_of: null,
  resolved_by: null,
  board_reason: null,
  repeats: [],
  perhaps_repeats: [],
  draft: "",
  draft_by: null,
  draft_at: null,
  stale_replies: [],
  findings: { note: null, links: [], investigated_at: null, hand_off: null },
  work: null,
  fix: null,
  is_ready: false,
  is_excluded: false,
  withheld: false,
  repositories: [],
  last_send: null,
  cannot_send: null,
  send_note: null,
  cannot_show_files: null,
  channel: "C1",
  channel_name: "support",
  channel_label: "#support",
  workspace: "Acme",
  status: "triaged",
  category: "question",
  priority: "p2",
  summary: `Summary of ${key}`,
  reason: "It asks something.",
  judged_by: "builtin",
  possibly_resolved: false,
  resolved_reason: null,
  turn: "team",
  handled: null,
  snoozed_until: null,
  reopened: false,
  reply_count: 0,
  last_activity_at: AT,
  cluster: null,
  permalink: "https://acme.slack.com/archives/C1/p100000000",
  ...change,
});
