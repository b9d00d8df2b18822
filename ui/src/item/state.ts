import type { Item } from "../api/generated";

/** Off the Board by someone's choice or by its verdict, so that Reopen has something to do. */
export function isPutAway({ status, handled }: Item): boolean {
  return handled !== null || status === "resolved" || status === "noise";
}

/** Reopen also says that an item which looks resolved is not. */
export const canReopen = (item: Item) => isPutAway(item) || item.possibly_resolved;

/** Where an item stands, in a word or two; none while it is simply open. */
export function standing({
  status,
  handled,
  deleted,
  possibly_resolved,
  reopened,
}: Item): string | undefined {
  if (status === "resolved") return "Resolved";
  if (handled) return { done: "Done", ignored: "Ignored", snoozed: "Snoozed", replied: "Replied" }[handled];
  if (status === "noise") return "Noise";
  if (deleted) return "Deleted";
  if (possibly_resolved) return "Looks resolved";
  return reopened ? "Reopened" : undefined;
}
