import { RefreshCw, Sparkles } from "lucide-react";
import type { Board } from "../api/generated";
import { useCommands } from "../commands/registry";
import { DispatchAll } from "../fix/DispatchAll";
import { askForBatch, starting } from "../item/asks";
import { useStill } from "../list/useStill";
import { Button } from "../parts/Button";
import { figure } from "../parts/locale";
import styles from "./Board.module.css";

const BATCH = 5;

/** The asks that cover many rows. While the list is `inUse` their line neither comes nor goes, so no row moves. */
export function Batches({ board, crewOn, inUse }: { board: Board; crewOn: boolean; inUse: boolean }) {
  const { batches } = board;
  const waiting = crewOn ? board.waiting_for_lead : 0;
  const stale = crewOn ? board.stale_drafts : 0;
  const [shown] = useStill(waiting + stale + batches.length > 0, inUse);
  const pending = starting.useValue();
  const askLead = () => askForBatch("ask_lead");
  const reanalyze = () => askForBatch("reanalyze");
  useCommands({ askWaiting: waiting > 0 && askLead, reanalyzeStale: stale > 0 && reanalyze });
  if (!shown) return null;
  return (
    <div className={styles.batches}>
      {waiting > 0 && (
        <Button
          small
          icon={Sparkles}
          command="askWaiting"
          busy={pending.includes("ask_lead")}
          onClick={askLead}
        >
          {`Ask Lead (${waiting > BATCH ? `${BATCH} of ` : ""}${figure(waiting)} waiting)`}
        </Button>
      )}
      {stale > 0 && (
        <Button
          small
          icon={RefreshCw}
          command="reanalyzeStale"
          busy={pending.includes("reanalyze")}
          onClick={reanalyze}
        >
          {`Re-analyze ${figure(stale)} stale`}
        </Button>
      )}
      {batches.map((batch) => (
        <DispatchAll key={batch.keys[0]} batch={batch} named={batches.length > 1} />
      ))}
    </div>
  );
}
