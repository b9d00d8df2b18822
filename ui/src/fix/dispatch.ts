// What the owner does to start a fix. The core queues a session, and the item's row tells how it goes.

import { queryOptions, useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Detail, DispatchRequest, Fix, ItemKey, Overview, RadarError } from "../api/generated";
import { cache, overviewQuery } from "../api/queries";
import { keyHint } from "../commands/registry";
import { clearFailures, failures, touched } from "../item/acts";
import { once } from "../item/asks";
import { copy } from "../parts/copy";
import { toast, toastProblem } from "../parts/toast";
import { isActive } from "../session/words";

export const canDispatch = ({ sessions, sample }: Overview) => sessions.is_set_up && !sample;

export function useCanDispatch(): boolean {
  return useQuery({ ...overviewQuery, select: canDispatch }).data ?? false;
}

/** A ready hand-off has Dispatch fix instead, and a session that is not over has its chat. */
export const isStartable = ({ withheld, is_ready, fix }: Detail) =>
  !withheld && !is_ready && (!fix || (!isActive(fix) && (fix.is_dismissed || hasEnded(fix))));

const hasEnded = ({ pull_request: pull }: Fix) => pull?.state === "merged" || pull?.state === "closed";

export const previewQuery = (request: DispatchRequest) =>
  queryOptions({ queryKey: ["preview_dispatch", request], queryFn: () => call("preview_dispatch", request) });

/** Gives nothing where the same items are being dispatched already. */
export async function startSession(request: DispatchRequest) {
  for (const key of request.keys) touched.add(key);
  const [session] = await once(request.keys, async () => [await call("dispatch_fix", request)]);
  return session;
}

/** Says whether the core took it. A refusal stays on the item's row. */
async function onRow(key: ItemKey, attempt: () => Promise<unknown>): Promise<boolean> {
  clearFailures([key]);
  try {
    await attempt();
    return true;
  } catch (problem) {
    failures.set([
      ...failures.get(),
      { keys: [key], problem: problem as RadarError, retry: () => onRow(key, attempt) },
    ]);
    return false;
  }
}

export const dispatch = (key: ItemKey) => onRow(key, () => startSession({ keys: [key] }));

export const tryAgain = ({ key, session }: Fix) =>
  onRow(key, () => once([key], async () => [await call("resume_session", { id: session })]));

export const teachDispatchKey = () =>
  toast.set({ text: `From the keyboard, ${keyHint("dispatch")} starts a session.` });

export function copyTask(key: ItemKey) {
  cache.fetchQuery(previewQuery({ keys: [key] })).then(({ to_copy }) => copy(to_copy), toastProblem);
}
