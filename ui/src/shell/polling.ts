import { call } from "../api/client";
import type { Overview, PollReport, State } from "../api/generated";
import { refetchAll } from "../api/queries";
import type { Tone } from "../parts/notes";
import { createStore } from "../parts/store";
import { count } from "../parts/words";
import { toast, toastProblem } from "./toast";

const calm: State[] = ["not_connected", "no_channels", "starting", "running", "paused", "keychain_waiting"];

export function toneOf({ state, sample }: Overview): Tone {
  if (!calm.includes(state)) return "problem";
  return !sample && (state === "running" || state === "starting") ? "live" : "idle";
}

export function canPoll({ state, sample, connections }: Overview): boolean {
  return !sample && connections.length > 0 && state !== "not_connected" && state !== "no_channels";
}

/** Whether a poll that the owner asked for is under way. */
export const asking = createStore(false);

export async function pollNow() {
  if (asking.get()) return;
  asking.set(true);
  await call("poll").then(tellOutcome, toastProblem);
  await refetchAll();
  asking.set(false);
}

function tellOutcome({ failures: [failure, ...others], ...report }: PollReport) {
  if (failure) {
    const where = failure.channel ? `#${failure.channel} was not read. ` : "";
    const more = others.length > 0 ? ` ${count(others.length, "more channel")} failed.` : "";
    return toast.set({ text: `${where}${failure.error.message}${more}`, failed: true, inBanner: true });
  }
  const news = [
    report.new_items > 0 && count(report.new_items, "new item"),
    report.new_replies > 0 && count(report.new_replies, "new reply", "new replies"),
    report.threads_behind > 0 && `${count(report.threads_behind, "thread")} still to read`,
  ].filter(Boolean);
  toast.set({ text: `Read ${count(report.channels_read, "channel")}: ${news.join(", ") || "nothing new"}` });
}

export function setPaused(paused: boolean) {
  call("change_settings", { values: { paused: String(paused) } }).then(refetchAll, toastProblem);
}
