// What the owner has typed into reply boxes. It outranks the ledger's copy until that has caught up.

import { call } from "../api/client";
import type { Detail, ItemKey, RadarError } from "../api/generated";
import { cache, detailQuery } from "../api/queries";
import { createStore } from "../parts/store";

type Typed = {
  text: string;
  saved: boolean;
  /** The stamp of the Lead's draft that this text replaces. One with another stamp is news to the owner. */
  over: string | undefined;
  problem?: RadarError;
};

/** Short, because closing the window ends this page without warning. */
const SAVE_WITHIN_MS = 200;

export const drafts = createStore<Record<ItemKey, Typed>>({});
let timer: ReturnType<typeof setTimeout> | undefined;
let saving: Promise<unknown> = Promise.resolve();

const put = (key: ItemKey, typed: Typed) => drafts.set({ ...drafts.get(), [key]: typed });

/** Tells one of the Lead's drafts from another. None where the ledger holds no draft of the Lead's. */
export const stampOf = ({ draft, draft_by, draft_at }: Detail) =>
  draft && draft_by === "lead" ? `${draft_at} ${draft}` : undefined;

export function dropTyped(key: ItemKey) {
  const { [key]: _, ...others } = drafts.get();
  drafts.set(others);
}

export function typeDraft(key: ItemKey, text: string, over: string | undefined) {
  put(key, { ...drafts.get()[key], text, over, saved: false });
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
  if (drafts.get()[key] === typed) put(key, { ...typed, saved: !problem, problem });
}

/** Once what was typed is saved, the ledger's copy counts again. */
export async function releaseDraft(key: ItemKey) {
  await flushDrafts();
  const typed = drafts.get()[key];
  if (!typed?.saved) return;
  const { queryKey } = detailQuery(key);
  cache.setQueryData(queryKey, (detail) => {
    const isNewer = detail && stampOf(detail) && stampOf(detail) !== typed.over;
    return !detail || isNewer ? detail : { ...detail, draft: typed.text, draft_by: "owner" as const };
  });
  dropTyped(key);
  await cache.invalidateQueries({ queryKey });
}

/** The core drops a draft when it is sent. What was typed since then stays. */
export function markSent(key: ItemKey, text: string, over: string | undefined) {
  if ((drafts.get()[key]?.text ?? text) === text) put(key, { text: "", saved: true, over });
}

export function flushDraftsOnLeaving(): () => void {
  const events = ["blur", "pagehide", "visibilitychange"];
  for (const event of events) window.addEventListener(event, flushDrafts, true);
  return () => {
    for (const event of events) window.removeEventListener(event, flushDrafts, true);
  };
}
