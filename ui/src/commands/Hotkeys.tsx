import { useHotkeys } from "react-hotkeys-hook";
import { type CommandId, commandIds, commands, handlerOf } from "./registry";

/** The first to take a key has it, and the `c` of `g c` is also a key by itself. So sequences come first. */
const bindings = commandIds
  .flatMap((id) => commands[id].keys.map((keys) => ({ id, keys })))
  .sort((a, b) => Number(b.keys.includes(">")) - Number(a.keys.includes(">")));

/** Binds the keys of every command. */
export function Hotkeys() {
  return bindings.map((binding) => <Hotkey key={`${binding.id} ${binding.keys}`} {...binding} />);
}

function Hotkey({ id, keys }: { id: CommandId; keys: string }) {
  // Layouts differ in whether a symbol or a digit takes Shift or AltGr.
  const [, mod, symbol] = /^(mod\+)?([^a-z])$/.exec(keys) ?? [];
  useHotkeys(
    symbol ?? keys,
    (event) => {
      const run = handlerOf(id);
      if (!run || !isForUs(event, id, keys)) return;
      if (symbol && !!mod !== (event.metaKey || (event.ctrlKey && !event.altKey))) return;
      event.preventDefault();
      if (!event.repeat || commands[id].repeats) run();
    },
    { useKey: true, ignoreModifiers: !!symbol, splitKey: symbol ? " " : "+", enableOnFormTags: true },
  );
  return null;
}

function isForUs(event: KeyboardEvent, id: CommandId, keys: string): boolean {
  if (event.defaultPrevented || event.isComposing) return false;
  if (document.querySelector("dialog[open]")) return !!commands[id].inDialogs;
  const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
  if (commands[id].outsideFields) return !within("textarea, select, input:not([type=checkbox]), fieldset");
  if (keys.startsWith("mod+")) return true;
  if (within("textarea, select, input:not([type=checkbox])")) return keys === "escape";
  if (keys === "enter") return !within("button, a, summary");
  if (keys.startsWith("arrow")) return !within("[data-scrolls]");
  return true;
}
