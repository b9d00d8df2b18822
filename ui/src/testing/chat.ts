import { screen } from "@testing-library/react";
import { onTestFinished, vi } from "vitest";
import type { Session, Target, TranscriptEntry } from "../api/generated";
import { session, withAgent } from "./sessions";
import { button, type Core, openWindow } from "./window";

type Options = { session?: Partial<Session>; readUntil?: number; core?: Core; target?: Target };

const VIEW_HEIGHT = 480;
const ENTRY_HEIGHT = 48;

/** The test's page has no layout, and the transcript draws only what fits. */
function layOut() {
  const isView = (element: HTMLElement) => element.getAttribute("aria-label") === "Transcript";
  const spies = [
    ...(["clientHeight", "offsetHeight"] as const).map((height) =>
      vi.spyOn(HTMLElement.prototype, height, "get").mockImplementation(function (this: HTMLElement) {
        return isView(this) ? VIEW_HEIGHT : ENTRY_HEIGHT;
      }),
    ),
    vi.spyOn(Element.prototype, "scrollHeight", "get").mockImplementation(function (this: HTMLElement) {
      return Number.parseFloat(this.querySelector("ol")?.style.height ?? "0");
    }),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
}

/** The window at the chat of session 1. Each `grow` is one revision of its transcript. */
export async function openChat(entries: TranscriptEntry[], options: Options = {}) {
  layOut();
  const revisions = [entries];
  const done = () => null;
  const window = openWindow(
    {
      overview: () => withAgent(),
      sessions: () => [session(1, options.session), session(2)],
      transcript: ({ id, since }) => ({
        session: session(id, id === 1 ? options.session : {}),
        entries: id === 1 ? revisions.slice(since).flat() : [],
        revision: revisions.length,
        read_until: options.readUntil ?? 0,
      }),
      read_session: done,
      answer_card: done,
      tell_session: done,
      tune_session: done,
      ...options.core,
    },
    options.target,
  );
  if (!options.target) await window.user.click(await button("Sessions"));
  const view = await screen.findByRole("region", { name: "Transcript" });
  function grow(...changed: TranscriptEntry[]) {
    revisions.push(changed);
    return window.change({});
  }
  return { ...window, view, grow };
}
