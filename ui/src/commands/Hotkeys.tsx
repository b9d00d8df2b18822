import { useHotkeys } from "react-hotkeys-hook";
import { type CommandId, commandIds, commands, handlerOf } from "./registry";

/** Binds the keys of every command. */
export function Hotkeys() {
  return commandIds.flatMap((id) =>
    commands[id].keys.map((keys) => <Hotkey key={`${id} ${keys}`} id={id} keys={keys} />),
  );
}

function Hotkey({ id, keys }: { id: CommandId; keys: string }) {
  // Layouts differ in whether a symbol takes Shift or AltGr.
  const symbol = /^\W$/.test(keys);
  useHotkeys(
    keys,
    (event) => {
      const run = handlerOf(id);
      if (!run || !isForUs(event, id, keys)) return;
      if (symbol && (event.metaKey || (event.ctrlKey && !event.altKey))) return;
      event.preventDefault();
      if (!event.repeat || commands[id].repeats) run();
    },
    { useKey: true, ignoreModifiers: symbol, enableOnFormTags: true },
  );
  return null;
}

function isForUs(event: KeyboardEvent, id: CommandId, keys: string): boolean {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return false;
  const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
  if (commands[id].outsideFields) return !within("textarea, select, input:not([type=checkbox]), fieldset");
  if (keys.startsWith("mod+")) return true;
  if (within("textarea, select, input:not([type=checkbox])")) return keys === "escape";
  if (keys === "enter") return !within("button, a, summary");
  if (keys.startsWith("arrow")) return !within("[data-scrolls]");
  return true;
}
