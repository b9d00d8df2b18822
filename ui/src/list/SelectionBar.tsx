import { Merge, Split, X } from "lucide-react";
import type { ItemKey, Priority } from "../api/generated";
import { commands, runCommand } from "../commands/registry";
import { relabel } from "../item/acts";
import { Button } from "../parts/Button";
import { Select } from "../parts/inputs";
import { figure } from "../parts/locale";
import { categories, priorities } from "../parts/words";
import { useCrewOn } from "../shell/crew";
import styles from "./list.module.css";

type Props = { rows: number; keys: ItemKey[]; reopens: boolean; clear: () => void };

export function SelectionBar({ rows, keys, reopens, clear }: Props) {
  const crewOn = useCrewOn();
  return (
    <section className={styles.selection} aria-label="Selection" data-selection>
      <strong>{figure(rows)} selected</strong>
      {(["done", "snooze", "ignore", "resolve", "reopen", "investigate"] as const)
        .filter((id) => (id !== "reopen" || reopens) && (id !== "investigate" || crewOn))
        .map((id) => (
          <Button key={id} small command={id} onClick={() => runCommand(id)}>
            {commands[id].title}
          </Button>
        ))}
      {rows > 1 && (
        <Button small icon={Merge} aria-label="Merge" command="merge" onClick={() => runCommand("merge")} />
      )}
      <Button small icon={Split} aria-label="Split" command="split" onClick={() => runCommand("split")} />
      <Select<Priority | "">
        aria-label="Set priority"
        value=""
        options={{ "": "Priority", ...priorities }}
        onChange={(priority) => priority && relabel(keys, { priority })}
      />
      <Select<keyof typeof categories | "">
        aria-label="Set category"
        value=""
        options={{ "": "Category", ...categories }}
        onChange={(category) => category && relabel(keys, { category })}
      />
      <Button small look="quiet" icon={X} aria-label="Clear the selection" command="back" onClick={clear} />
    </section>
  );
}
