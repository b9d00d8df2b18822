import type { CrewStatus } from "../api/generated";
import { useChange } from "../api/queries";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { moment, useNow } from "../parts/time";
import { retryCrew } from "./crew";
import { ProblemBanner } from "./ProblemBanner";
import { showCrewSettings } from "./place";

/** Slack is still read and sorted, so this one is not red. */
export function CrewBanner({ agents }: { agents: CrewStatus }) {
  const { state, line, problem, retry_at, spent_today_usd: spent, daily_cap_usd: cap } = agents;
  // No try gets past the cap.
  const canRetry = !(state === "out_of_budget" && spent > 0 && spent >= cap);
  const now = useNow();
  const retry = useChange(retryCrew);
  useCommands({ retryCrew: canRetry && (() => retry.mutate()) });
  const { message = "", hint = "" } = problem ?? {};
  // The other states' titles are the cause already.
  const [first, details] =
    state === "failing" ? [message, hint] : [hint, message === `${line}.` ? "" : message];
  const next = canRetry && retry_at && `Next try: ${moment(retry_at, now)}.`;
  const gist = [first, next, "Built-in verdicts go on."];
  return (
    <ProblemBanner calm title={line} gist={gist.filter(Boolean).join(" ")} details={details}>
      <Button small onClick={showCrewSettings}>
        Open Settings
      </Button>
      {canRetry && (
        <Button small busy={retry.isPending} onClick={() => retry.mutate()}>
          Try again
        </Button>
      )}
    </ProblemBanner>
  );
}
