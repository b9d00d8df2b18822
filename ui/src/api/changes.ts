// When the window reads again what the core has changed.

import { boardQuery, cache, overviewQuery, refetchAll } from "./queries";

/** An import changes the ledger without a pause, and needs the processor more than the window does. */
const REST_IN_IMPORT_MS = 1000;
/** Taking in a Board of more rows than this can make a key press miss its frame. */
const MANY_ROWS = 200;
const REST_AFTER_KEY_MS = 400;
const LONGEST_WAIT_MS = 10_000;

let restsUntil = 0;
let latest = Promise.resolve();
let next: Promise<void> | undefined;

/** Holds back the next read for this long. */
export function rest(ms: number) {
  restsUntil = Math.max(restsUntil, performance.now() + ms);
}

export function isBoardLong(): boolean {
  const board = cache.getQueryData(boardQuery.queryKey);
  const groups = board ? [...board.needs.groups, ...board.folds] : [];
  return groups.reduce((sum, { rows }) => sum + rows.length, 0) > MANY_ROWS;
}

/** While the owner works through a long Board, reading it again waits for a pause. */
export function restForKeys() {
  if (isBoardLong()) rest(REST_AFTER_KEY_MS);
}

/**
 * Resolves once the window shows what the core holds now. Each refetch cancels the one before, so a stream of
 * changes must wait its turn or nothing would arrive.
 */
export function followChange(): Promise<void> {
  next ??= latest.then(async () => {
    await rested();
    next = undefined;
    await refetchAll();
    if (cache.getQueryData(overviewQuery.queryKey)?.importing) rest(REST_IN_IMPORT_MS);
  });
  latest = next;
  return next;
}

async function rested() {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  const left = () => Math.min(restsUntil, deadline) - performance.now();
  while (left() > 0) await new Promise((wake) => setTimeout(wake, left()));
}
