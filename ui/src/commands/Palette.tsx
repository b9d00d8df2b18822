import { Command } from "cmdk";
import type { KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../parts/Dialog";
import styles from "./commands.module.css";
import { Keys } from "./Keys";
import {
  type CommandId,
  commandIds,
  commandSubject,
  commands,
  groups,
  handlerOf,
  runCommand,
} from "./registry";

export function Palette({ onClose }: { onClose: () => void }) {
  const offered = commandIds.filter((id) => !commands[id].motion && handlerOf(id));
  const subject = commandSubject.useValue();
  function run(id: CommandId) {
    // The dialog must be gone first, or it would take back the focus that the command moves.
    flushSync(onClose);
    runCommand(id);
  }
  function closeOnOwnKey(event: KeyboardEvent) {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onClose();
  }
  return (
    <Dialog title="Commands" width={520} bare onClose={onClose}>
      <Command
        label="Type a command"
        className={styles.menu}
        vimBindings={false}
        loop
        onKeyDown={closeOnOwnKey}
      >
        <Command.Input placeholder="Type a command…" data-autofocus />
        <Command.List label="Commands">
          <Command.Empty>No such command.</Command.Empty>
          {groups.map((group) => {
            const ids = offered.filter((id) => commands[id].group === group);
            return (
              ids.length > 0 && (
                <Command.Group key={group} heading={(group === "Item" && subject) || group}>
                  {ids.map((id) => (
                    <Command.Item key={id} value={commands[id].title} onSelect={() => run(id)}>
                      {commands[id].title}
                      <Keys command={id} />
                    </Command.Item>
                  ))}
                </Command.Group>
              )
            );
          })}
        </Command.List>
      </Command>
    </Dialog>
  );
}
