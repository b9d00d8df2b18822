// What the owner has typed into reply boxes. It outranks the ledger's copy until that has caught up.

import { call } from "../api/client";
import type { ItemKey, RadarError } from "../api/generated";
import { cache, detailQuery } from "../api/queries";
import { createStore } from "../parts/store";

type Typed = { text: string; saved: boolean; problem?: RadarError };

/** Short, because closing the window ends this page without warning. */
const SAVE_WITHIN_MS = 200;

export const drafts = createStore<Record<ItemKey, Typed>>({});
let timer: ReturnType<typeof setTimeout> | undefined;
let saving: Promise<unknown> = Promise.resolve();

const put = (key: ItemKey, typed: Typed) => drafts.set({ ...drafts.get(), [key]: typed });

export function typeDraft(key: ItemKey, text: string) {
  put(key, { ...drafts.get()[key], text, saved: false });
  timer ??= setTimeout(flushDrafts, SAVE_WITHIN_MS);
}

/** Saves all that is unsaved, after any save under way so that older text never lands last. */
export function flushDrafts(): Promise<unknown> {
  clearTimeout(timer);
  timer = undefined;
  saving = saving.then(() => Promise.all(Object.entries(drafts.get()).map(save)));
  return saving;
}

async function save([key, typed]: [ItemKey, Typed]) {
  if (typed.saved) return;
  const { text } = typed;
  const problem = await call("save_draft", { key, text }).then(
    () => undefined,
    (problem: RadarError) => problem,
  );
  if (drafts.get()[key] === typed) put(key, { text, saved: !problem, problem });
}

/** For a reply box that closes: once its text is saved, the ledger's copy counts again. */
export async function releaseDraft(key: ItemKey) {
  await flushDrafts();
  const { [key]: typed, ...others } = drafts.get();
  if (!typed?.saved) return;
  const { queryKey } = detailQuery(key);
  cache.setQueryData(queryKey, (detail) => detail && { ...detail, draft: typed.text });
  drafts.set(others);
  await cache.invalidateQueries({ queryKey });
}

/** The core drops a draft when it is sent. What was typed since then stays. */
export function markSent(key: ItemKey, text: string) {
  if ((drafts.get()[key]?.text ?? text) === text) put(key, { text: "", saved: true });
}

export function flushDraftsOnLeaving(): () => void {
  const events = ["blur", "pagehide", "visibilitychange"];
  for (const event of events) window.addEventListener(event, flushDrafts, true);
  return () => {
    for (const event of events) window.removeEventListener(event, flushDrafts, true);
  };
}
