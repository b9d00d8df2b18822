import { CircleAlert, Radio } from "lucide-react";
import type { Grant } from "../api/generated";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { toastProblem } from "../parts/toast";
import { count } from "../parts/words";
import { showGrants } from "../shell/place";
import styles from "./Indicator.module.css";
import { useRevoke } from "./revoke";

/** In the header, while the app may write to Slack unasked. */
export function Indicator({ grants }: { grants: Grant[] }) {
  const revoke = useRevoke();
  const end = (grant: Grant | null) => revoke.mutateAsync(grant).catch(toastProblem);
  useCommands({ revokeAll: () => end(null) });
  const only = grants.length === 1 ? grants[0] : undefined;
  const isTroubled = grants.some(({ problem }) => problem);
  const lines = grants.map(({ line, problem }) => (problem ? `${line}: ${problem.message}` : line));
  return (
    <div className={styles.indicator} data-grants={grants.length} data-where={only?.line ?? "Grants"}>
      <button
        type="button"
        aria-haspopup="dialog"
        title={["Slack Radar may write without asking.", ...lines].join("\n")}
        data-command="grants"
        onClick={showGrants}
      >
        {isTroubled ? <CircleAlert role="img" aria-label="Problem" /> : <Radio aria-hidden />}
        <strong>{count(grants.length, "grant")}</strong>
        {only && <bdi>{only.line}</bdi>}
      </button>
      {only && (
        <Button small title={`Revoke: ${only.line}`} busy={revoke.isPending} onClick={() => end(only)}>
          Revoke
        </Button>
      )}
    </div>
  );
}
