import { call } from "../../api/client";
import type { SaveWatchRequest } from "../../api/generated";
import { refetchAll } from "../../api/queries";
import { toast } from "../../parts/toast";
import { choose, edits, lastSaved } from "../state";

/** Goes on with the unsaved edit, if there is one. */
export function beginEdit(name: string, text: string) {
  if (!edits.get().has(name)) edits.put(name, { text, original: text });
  choose(name);
}

/** Shows the saved watch, with the core's remarks, in place of the edit that it came from. */
export async function save(request: SaveWatchRequest, edited?: string) {
  const saved = await call("save_watch", request);
  await refetchAll();
  lastSaved.set(saved);
  if (edited !== undefined) edits.put(edited, undefined);
  choose(saved.name);
  toast.set({ text: `Saved ${saved.name}` });
}
