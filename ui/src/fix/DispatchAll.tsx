import { useMutation } from "@tanstack/react-query";
import { Eye, Wrench } from "lucide-react";
import { useState } from "react";
import type { FixBatch } from "../api/generated";
import { BatchPreview } from "../later/standIns";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Problem } from "../parts/notes";
import { DispatchButton } from "./DispatchButton";
import { startSession } from "./dispatch";
import styles from "./fix.module.css";

/** One session for a repository's ready hand-offs. It is `named` where other repositories have some too. */
export function DispatchAll({ batch: { repo, keys }, named }: { batch: FixBatch; named: boolean }) {
  const [previewing, setPreviewing] = useState(false);
  const start = useMutation({ mutationFn: () => startSession({ keys }) });
  return (
    <>
      <span className={styles.batch}>
        <DispatchButton small icon={Wrench} busy={start.isPending} run={start.mutate}>
          {`Dispatch all fixes (${keys.length})${named ? ` · ${repo}` : ""}`}
        </DispatchButton>
        <Button
          small
          look="quiet"
          icon={Eye}
          aria-label={`What is sent for ${repo}`}
          onClick={() => setPreviewing(true)}
        />
      </span>
      <Problem problem={start.error} retry={start.mutate} />
      {previewing && (
        <Dialog title={`${keys.length} fixes for ${repo}`} width={680} onClose={() => setPreviewing(false)}>
          <BatchPreview keys={keys} />
        </Dialog>
      )}
    </>
  );
}
