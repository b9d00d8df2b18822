import { pickDestination } from "../api/desktop";
import type { Saved } from "../api/generated";

/** Asks where to save, offering a name with today’s date. None if the owner cancels. */
export async function saveAs(
  extension: string,
  save: (path: string) => Promise<Saved>,
  stem = "slack-radar",
) {
  const now = new Date();
  const today = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((n) => String(n).padStart(2, "0"));
  const path = await pickDestination(`${stem}-${today.join("-")}.${extension}`);
  return path ? save(path) : undefined;
}
