import { CircleAlert, X } from "lucide-react";
import { useEffect } from "react";
import { Keys } from "../commands/Keys";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Hint } from "../parts/notes";
import { toast } from "../parts/toast";
import styles from "./shell.module.css";

const SHOWN_FOR_MS = 7000;

export function Toaster() {
  const shown = toast.useValue();
  useCommands({ dismiss: shown && toast.reset });
  useEffect(() => {
    if (!shown || (shown.failed && !shown.inBanner)) return;
    const timer = setTimeout(toast.reset, SHOWN_FOR_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div role="status" aria-label="Last action">
      {shown && (
        <div className={styles.toast}>
          {shown.failed && <CircleAlert aria-hidden />}
          <p>{shown.failed ? <Hint text={shown.text} /> : shown.text}</p>
          {shown.undo && (
            <>
              <Button small look="quiet" command="undo" onClick={shown.undo}>
                Undo
              </Button>
              <Keys command="undo" />
            </>
          )}
          <Button small look="quiet" icon={X} aria-label="Dismiss" command="dismiss" onClick={toast.reset} />
        </div>
      )}
    </div>
  );
}
