import type { StandingMode } from "../../api/generated";

export const modes: Record<StandingMode, string> = {
  off: "Off",
  draft: "Draft only",
  mentioned: "Answer when mentioned",
  relevant: "Answer when relevant",
};

/** The modes that write to Slack, and so need a grant. */
export type Answering = "mentioned" | "relevant";

export const isAnswering = (mode: StandingMode): mode is Answering =>
  mode === "mentioned" || mode === "relevant";
