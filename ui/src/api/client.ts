import { invoke, isTauri } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Calls, RadarError } from "./generated";

type Request<N extends keyof Calls> = Calls[N]["request"] extends null
  ? []
  : Record<never, never> extends Calls[N]["request"]
    ? [Calls[N]["request"]?]
    : [Calls[N]["request"]];

/** Calls the core. It rejects with a `RadarError` and nothing else. */
export async function call<N extends keyof Calls>(
  name: N,
  ...[request]: Request<N>
): Promise<Calls[N]["response"]> {
  const payload = { name, request: request ?? null };
  try {
    return await (import.meta.env.DEV && !isTauri() ? callBridge(payload) : invoke("call", payload));
  } catch (thrown) {
    throw asProblem(thrown);
  }
}

async function callBridge(payload: object) {
  const response = await fetch("/call", { method: "POST", body: JSON.stringify(payload) });
  const answer = await response.json();
  if (answer.error) throw answer.error;
  return answer.ok;
}

export function asProblem(thrown: unknown): RadarError {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "hint" in thrown) {
    return thrown as RadarError;
  }
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: "bad_request", message, hint: "Try again. If it goes on, restart Slack Radar." };
}

/** Runs `handler` whenever the core's state may have changed. Returns the way to stop. */
export function onChanged(handler: () => void): () => void {
  if (isTauri()) {
    const listening = listen("changed", handler);
    // The first reads are under way already, and a change may have come since.
    listening.then(handler);
    return stopper(listening);
  }
  import.meta.hot?.on("radar:changed", handler);
  return () => import.meta.hot?.off("radar:changed", handler);
}

export function stopper(listening: Promise<() => void>): () => void {
  return () => void listening.then((stop) => stop());
}
