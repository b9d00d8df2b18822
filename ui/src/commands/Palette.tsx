import { Command } from "cmdk";
import { type KeyboardEvent, useState } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../parts/Dialog";
import styles from "./commands.module.css";
import { controlsOnScreen, operate } from "./controls";
import { Keys } from "./Keys";
import { commandIds, commandSubject, commands, groups, handlerOf, runCommand } from "./registry";

export function Palette({ onClose }: { onClose: () => void }) {
  const offered = commandIds.filter((id) => !commands[id].motion && handlerOf(id));
  const subject = commandSubject.useValue();
  // Taken before the dialog is drawn, which has controls of its own.
  const [controls] = useState(() => controlsOnScreen(offered));
  function run(chosen: () => void) {
    // The dialog must be gone first, or it would take back the focus that the command moves.
    flushSync(onClose);
    chosen();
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
          {groups.map((group) => {
            const ids = offered.filter((id) => commands[id].group === group);
            return (
              ids.length > 0 && (
                <Command.Group key={group} heading={(group === "Item" && subject) || group}>
                  {ids.map((id) => (
                    <Command.Item
                      key={id}
                      data-command={id}
                      value={commands[id].title}
                      onSelect={() => run(() => runCommand(id))}
                    >
                      {commands[id].title}
                      <Keys command={id} />
                    </Command.Item>
                  ))}
                </Command.Group>
              )
            );
          })}
          {controls.length > 0 && (
            <Command.Group heading="On this screen">
              {controls.map((control, index) => {
                const { name, where, isFocusOnly } = control;
                // Values must differ, and several buttons can have one name.
                const value = `${name} ${where} ${index}`;
                return (
                  <Command.Item key={value} value={value} onSelect={() => run(() => operate(control))}>
                    <span dir="auto">{isFocusOnly ? `Go to: ${name}` : name}</span>
                    <small dir="auto">{where}</small>
                  </Command.Item>
                );
              })}
            </Command.Group>
          )}
        </Command.List>
        <Command.Empty>No such command.</Command.Empty>
      </Command>
    </Dialog>
  );
}
