import { useMutation } from "@tanstack/react-query";
import type { Overview } from "../api/generated";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { isCrewOn, switchCrew } from "./crew";
import styles from "./shell.module.css";

export function CrewSwitch({ overview }: { overview: Overview }) {
  const on = isCrewOn(overview);
  const change = useMutation({ mutationFn: switchCrew });
  const flip = () => change.mutate(!on);
  useCommands({ crewOn: !on && flip, crewOff: on && flip });
  return (
    <Button
      small
      look="quiet"
      role="switch"
      aria-checked={on}
      title={on ? "Turn the crew off, and stop all its runs" : "Turn the crew on"}
      command={on ? "crewOff" : "crewOn"}
      busy={change.isPending}
      onClick={flip}
    >
      Crew
      <span className={styles.switch} aria-hidden />
    </Button>
  );
}
