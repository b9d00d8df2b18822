// Invented answers of the core about coding sessions.

import type {
  Asks,
  Card,
  DispatchPreview,
  Fix,
  PullRequest,
  Risk,
  Session,
  SessionsStatus,
  ToolCall,
  TranscriptEntry,
} from "../api/generated";
import { crewed, sessionsStatus } from "./examples";

const AT = "2026-03-02T09:00:00Z";

/** With the crew on, and an agent for sessions. */
export const withAgent = (change: Partial<SessionsStatus> = {}) => ({
  ...crewed(),
  sessions: sessionsStatus(change),
});

export const pull = (change: Partial<PullRequest> = {}): PullRequest => ({
  url: "https://github.com/acme/app/pull/12",
  number: 12,
  state: "open",
  checks: null,
  ...change,
});

export const fix = (key: string, change: Partial<Fix> = {}): Fix => ({
  session: 1,
  number: 1,
  batch: 1,
  key,
  title: `Fix of ${key}`,
  channel_label: "#support",
  state: "working",
  stage: "change",
  finding: null,
  line: "Making the change",
  branch: `radar/${key}`,
  ticket: null,
  pull_request: null,
  card: null,
  unread: 0,
  is_dismissed: false,
  started_at: AT,
  ...change,
});

export const session = (id: number, change: Partial<Session> = {}): Session => ({
  id,
  title: `Session ${id}`,
  repo: "acme/app",
  fixes: [fix("a", { session: id })],
  coder: "claude",
  state: "working",
  line: "Making the change",
  problem: null,
  mode: "ask",
  model: null,
  effort: null,
  by_owner: true,
  cost_usd: 0,
  unread: 0,
  card: null,
  worktree: null,
  is_kept: false,
  terminal_command: null,
  is_dismissed: false,
  started_at: AT,
  moved_at: AT,
  ...change,
});

export const preview = (change: Partial<DispatchPreview> = {}): DispatchPreview => ({
  prompt: "The first prompt",
  to_copy: "The task alone",
  images: [],
  repo: "acme/app",
  repos: ["acme/app"],
  hindrance: null,
  ...change,
});

type Said<Entry = TranscriptEntry> = Entry extends unknown ? Omit<Entry, "id" | "at"> : never;
export const entry = (id: number, said: Said): TranscriptEntry => ({ id, at: AT, ...said });
export const words = (id: number, text: string) => entry(id, { kind: "agent", text });

export const toolCall = (subject: string, change: Partial<ToolCall> = {}): ToolCall => ({
  name: "Bash",
  subject,
  diffs: [],
  output: "",
  state: "done",
  ...change,
});

export const card = (id: number, asks: Asks, change: Partial<Card> = {}) =>
  entry(id, { kind: "card", card: { asks, state: "open", outcome: null, ...change } });

export const permission = (subject: string, risk: Partial<Risk> = {}): Asks => ({
  type: "permission",
  call: toolCall(subject, { state: "running" }),
  risk: {
    level: "red",
    network: "never",
    hosts: [],
    reason: "It runs a program.",
    is_unknown: false,
    ...risk,
  },
});
