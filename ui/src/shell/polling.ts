import { call } from "../api/client";
import type { Overview, PollReport, State } from "../api/generated";
import { cache, overviewQuery, refetchAll } from "../api/queries";
import { figure } from "../parts/locale";
import type { Tone } from "../parts/notes";
import { createStore } from "../parts/store";
import { toast, toastProblem } from "../parts/toast";
import { count } from "../parts/words";
import { titleOf } from "./workspaces";

const calm: State[] = ["not_connected", "no_channels", "starting", "running", "paused", "keychain_waiting"];

export function toneOf({ state, sample }: Pick<Overview, "state" | "sample">): Tone {
  if (!calm.includes(state)) return "problem";
  return !sample && (state === "running" || state === "starting") ? "live" : "idle";
}

export function canPoll({ state, sample, connections }: Overview): boolean {
  return !sample && connections.length > 0 && state !== "not_connected" && state !== "no_channels";
}

/** The workspaces whose poll the owner is waiting for; `undefined` stands for all at once. */
export const asking = createStore<(string | undefined)[]>([]);

export async function pollWorkspace(workspace: string | undefined) {
  if (asking.get().includes(workspace)) return;
  asking.set([...asking.get(), workspace]);
  await call("poll", { workspace }).then(tellOutcome, toastProblem);
  await refetchAll();
  asking.set(asking.get().filter((other) => other !== workspace));
}

export const pollNow = () => pollWorkspace(undefined);

function tellOutcome({ failures: [failure, ...others], ...report }: PollReport) {
  if (failure) {
    const all = cache.getQueryData(overviewQuery.queryKey)?.connections ?? [];
    const connection = all.length > 1 && all.find(({ name }) => name === failure.workspace);
    const unread = [failure.channel, connection && titleOf(connection)].filter(Boolean).join(" in ");
    const where = unread && `${unread} was not read. `;
    const more = others.length > 0 ? ` ${figure(others.length)} more failed.` : "";
    return toast.set({ text: `${where}${failure.error.message}${more}`, failed: true, inBanner: true });
  }
  const [warning] = report.warnings;
  const news = [
    report.new_items > 0 && count(report.new_items, "new item"),
    report.new_replies > 0 && count(report.new_replies, "new reply", "new replies"),
    report.threads_behind > 0 && `${count(report.threads_behind, "thread")} still to read`,
  ].filter(Boolean);
  const read = `Read ${count(report.channels_read, "channel")}: ${news.join(", ") || "nothing new"}`;
  toast.set({ text: warning ? `${read}. ${warning.error.message}` : read });
}

export function setPaused(paused: boolean) {
  call("change_settings", { values: { paused: String(paused) } }).then(refetchAll, toastProblem);
}
