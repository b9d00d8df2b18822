import { emit } from "@tauri-apps/api/event";
import { mockIPC, mockWindows } from "@tauri-apps/api/mocks";
import { act, render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { vi } from "vitest";
import { App } from "../App";
import type { Calls, Target } from "../api/generated";
import * as examples from "./examples";

export type Core = {
  [N in keyof Calls]?: (request: Calls[N]["request"]) => Calls[N]["response"] | Promise<Calls[N]["response"]>;
};

/** The whole window, with scripted answers at Tauri's IPC. tests/app drives it on the real core. */
export function openWindow(
  answers: Core = {},
  target: Target | null = null,
  shell: Record<string, unknown> = {},
) {
  const core: Core = {
    overview: () => examples.overview(),
    board: () => examples.board(["a", "b", "c"].map((key) => examples.row(key))),
    show: ({ key }) => examples.detail(key),
    act: ({ keys }) => ({ keys, undo: 7 }),
    about: () => ({ version: "0", home: "/home", create_app_url: "https://api.slack.com/apps", presets: [] }),
    settings: () => [],
    save_draft: () => null,
    chat: () => [],
    standing_replies: () => [],
    standing_responses: () => [],
    ...answers,
  };
  const calls: { name: string; request: unknown }[] = [];
  vi.stubGlobal("isTauri", true);
  mockWindows("main");
  mockIPC(
    (command, payload) => {
      if (command !== "call") calls.push({ name: command, request: payload });
      if (command !== "call") return command === "take_target" ? target : (shell[command] ?? null);
      const { name, request } = payload as { name: keyof Calls; request: never };
      calls.push({ name, request });
      return core[name] ? core[name](request) : Promise.reject(examples.problem("unsupported"));
    },
    { shouldMockEvents: true },
  );
  render(<App />);

  return {
    user: userEvent.setup(),
    requests: (name: string) => calls.filter((call) => call.name === name).map((call) => call.request),
    /** Changes the answers, and tells the window as the core would. */
    async change(changed: Core) {
      Object.assign(core, changed);
      await act(() => emit("changed"));
    },
  };
}

export const button = (name: string | RegExp) => screen.findByRole("button", { name });
export const rowKeys = () =>
  [...document.querySelectorAll<HTMLElement>("[data-key]")].map((row) => row.dataset.key);
export const cursorKey = () => document.querySelector<HTMLElement>("[data-cursor]")?.dataset.key;
