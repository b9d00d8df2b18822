import type { Overview } from "../api/generated";
import { useChangeSettings } from "../api/queries";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { useNow } from "../parts/time";
import { toast, toastProblem } from "../parts/toast";
import { grantOf } from "./grant";
import styles from "./shell.module.css";

/** It only turns Unattended off. The way on is in Settings, beside the risk. */
export function UnattendedSwitch({ overview }: { overview: Overview }) {
  const { brief, why } = grantOf(overview, useNow());
  const change = useChangeSettings();
  const turnOff = () =>
    change
      .mutateAsync({ unattended: "false" })
      .then(() => toast.set({ text: "Unattended is off" }), toastProblem);
  useCommands({ unattendedOff: turnOff });
  return (
    <Button
      small
      look="quiet"
      role="switch"
      aria-checked
      data-unattended
      title={`${why} Click to turn Unattended off.`}
      command="unattendedOff"
      busy={change.isPending}
      onClick={turnOff}
    >
      {`Unattended · ${brief}`}
      <span className={styles.switch} aria-hidden />
    </Button>
  );
}
