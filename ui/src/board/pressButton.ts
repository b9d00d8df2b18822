import type { Row as RowData, Button as Verb } from "../api/generated";
import { copyTask, teachDispatchKey, tryAgain } from "../fix/dispatch";
import { askLead, investigable, investigate } from "../item/asks";
import type { List } from "../list/useList";
import { isUnderWay } from "../shell/crew";
import { openItem, openSession } from "../shell/place";
import { keysOf } from "./sections";

export const needsCrew = (verb: Verb) => verb === "investigate" || verb === "ask_lead";

/** The Board is read apart from the overview, and may be a moment behind the Crew switch. */
export const verbOf = ({ action }: RowData, crewOn: boolean) =>
  needsCrew(action) && !crewOn ? "open" : action;

export function pressButton(row: RowData, crewOn: boolean, actOn: List["actOn"]) {
  const verb = verbOf(row, crewOn);
  if (needsCrew(verb) && isUnderWay(row.work)) return;
  if (verb === "open") openItem(row.key);
  else if (verb === "reply") openItem(row.key, "reply");
  else if (verb === "investigate") investigate(investigable(row.key, row.members));
  else if (verb === "ask_lead") askLead([row.key]);
  else if (verb === "dispatch") teachDispatchKey();
  else if (verb === "copy_task") copyTask(row.key);
  else if (verb === "try_again") row.fix && tryAgain(row.fix);
  else if (verb === "answer" || verb === "open_session")
    row.fix && openSession(row.fix.session, row.fix.card);
  else actOn([{ id: row.key, keys: keysOf(row) }], { kind: verb });
}
