import type { ImportProgress } from "../api/generated";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { attempt, cancelImport, resumeImport } from "./importing";

export function ImportBar({ progress }: { progress: ImportProgress | null }) {
  return <progress aria-label="Import" max={progress?.files || 1} value={progress?.files_done ?? 0} />;
}

export function CancelImport({ small }: { small?: boolean }) {
  const { cancelled } = attempt.useValue();
  useCommands({ cancelImport: !cancelled && cancelImport });
  return (
    <Button small={small} command="cancelImport" busy={cancelled} onClick={cancelImport}>
      {cancelled ? "Cancelling…" : "Cancel the import"}
    </Button>
  );
}

export function ResumeImport({ small }: { small?: boolean }) {
  useCommands({ resumeImport });
  // It takes the place of Cancel, so a double click would undo itself.
  return (
    <Button small={small} command="resumeImport" onClick={(event) => event.detail <= 1 && resumeImport()}>
      Resume the import
    </Button>
  );
}
