// What only the desktop shell can do. In a browser, the controls for these are left out.

import { invoke, isTauri } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import { asProblem, stopper } from "./client";
import type { Target } from "./generated";

export const onDesktop = isTauri;

function ask<T>(command: string, args?: Record<string, unknown>): Promise<T> {
  return invoke<T>(command, args).catch((thrown) => Promise.reject(asProblem(thrown)));
}

export const pickArchive = (folder: boolean) => ask<string | null>("pick_archive", { folder });
export const pickWatch = () => ask<string | null>("pick_watch");
/** The system’s save dialog, which asks before it names a file that exists. */
export const pickDestination = (name: string) => ask<string | null>("pick_destination", { name });
export const startsAtLogin = () => ask<boolean>("start_at_login");
export const setStartAtLogin = (enabled: boolean) => ask<boolean>("set_start_at_login", { enabled });
export const closeWindow = () => ask<null>("close_window");

export async function openLink(url: string): Promise<void> {
  if (onDesktop()) await ask("open_link", { url });
  else window.open(url, "_blank", "noreferrer");
}

/** Follows clicks on notifications and the tray's menu, the one that opened this window included. */
export function onTarget(go: (target: Target) => void): () => void {
  if (!onDesktop()) return () => {};
  const take = () => ask<Target | null>("take_target").then((target) => target && go(target));
  const listening = listen("target", take);
  // Listening comes first, so that no click falls between the two.
  listening.finally(take);
  return stopper(listening);
}

export function onFileDrop(take: (path: string) => void): () => void {
  if (!onDesktop()) return () => {};
  return stopper(
    getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "drop" && payload.paths[0]) take(payload.paths[0]);
    }),
  );
}
