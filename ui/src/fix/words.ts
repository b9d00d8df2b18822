import type { Checks, Finding, Fix, PullRequest } from "../api/generated";

export const findings: Record<Finding, string> = {
  real: "The report is real",
  false_alarm: "A false alarm",
  needs_plan: "It needs a plan",
};

export const checks: Record<Checks, string> = {
  pending: "Checks running",
  passing: "Checks pass",
  failing: "Checks fail",
};

/** They say nothing once it is merged or closed. */
export const checksOf = (pull: PullRequest) =>
  pull.state === "open" || pull.state === "draft" ? pull.checks : null;

export function describePull(pull: PullRequest): string {
  const state = checksOf(pull);
  return `PR #${pull.number}, ${pull.state}${state ? `, ${checks[state].toLowerCase()}` : ""}`;
}

export const isMerged = (fix: Fix | null) => fix?.pull_request?.state === "merged";
