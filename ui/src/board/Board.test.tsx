import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Acted } from "../api/generated";
import { leaving } from "../item/acts";
import { board, overview, problem, row } from "../testing/examples";
import { button, type Core, cursorKey, openWindow, rowKeys } from "../testing/window";

async function openBoard(core: Core = {}) {
  const window = openWindow(core);
  await screen.findByText("Summary of a");
  return window;
}

test("Done takes the row off and moves on before the core answers", async () => {
  let answer = (_: Acted) => {};
  const { user, requests } = await openBoard({ act: () => new Promise((resolve) => (answer = resolve)) });
  await user.keyboard("je");
  expect(rowKeys()).toEqual(["a", "c"]);
  expect(cursorKey()).toBe("c");
  expect(requests("act")).toEqual([{ keys: ["b"], action: { kind: "done" } }]);
  answer({ keys: ["b"], undo: 1 });
});

test("Undo names its own act and returns to the row", async () => {
  const { user, requests } = await openBoard({ undo: () => ({ keys: ["a"] }) });
  await user.keyboard("ez");
  await waitFor(() => expect(cursorKey()).toBe("a"));
  expect(requests("undo")).toEqual([{ undo: 7 }]);
});

test("Undo returns to a row that the core had taken off", async () => {
  let keys = ["a", "b", "c"];
  const { user } = await openBoard({
    board: () => board(keys.map((key) => row(key))),
    act: () => {
      keys = ["a", "c"];
      return { keys: ["b"], undo: 1 };
    },
    undo: () => {
      keys = ["a", "b", "c"];
      return { keys: ["b"] };
    },
  });
  await user.keyboard("je");
  await waitFor(() => expect(leaving.get()).toEqual([]));
  await user.keyboard("z");
  await waitFor(() => expect(cursorKey()).toBe("b"));
});

test("a failed act brings the row back with its cause and Try again", async () => {
  const { user, requests } = await openBoard({ act: () => Promise.reject(problem("disk")) });
  await user.keyboard("#");
  const alert = await screen.findByRole("alert");
  expect(alert.closest("[data-key]")?.getAttribute("data-key")).toBe("a");
  expect(alert.textContent).toContain("Cause of disk.");
  await user.click(within(alert).getByRole("button", { name: "Try again" }));
  expect(requests("act")).toEqual(Array(2).fill({ keys: ["a"], action: { kind: "ignore" } }));
});

test("a cluster's row acts on its members", async () => {
  const { user, requests } = await openBoard({
    board: () => board([row("a", { members: ["a", "m", "n"] })]),
  });
  await user.keyboard("e");
  expect(requests("act")).toEqual([{ keys: ["a", "m", "n"], action: { kind: "done" } }]);
});

test("a run of DMs is labelled as one, and its detail shows every message", async () => {
  const { user, requests } = await openBoard({
    board: () => board([row("a", { members: ["a", "m"] })]),
    label: ({ keys }) => ({ keys, undo: 1 }),
  });
  await user.keyboard("x");
  await user.selectOptions(screen.getByLabelText("Set category"), "noise");
  expect(requests("label")).toMatchObject([{ keys: ["a", "m"] }]);
  await user.click(screen.getByText("Summary of a"));
  await screen.findByText("Message of m");
});

test("a selection is acted on as one", async () => {
  const { user, requests } = await openBoard();
  await user.keyboard("xjjx{Shift>}E{/Shift}");
  expect(requests("act")).toEqual([{ keys: ["a", "c"], action: { kind: "resolve" } }]);
});

test("a held key, or one with Ctrl, clears no rows", async () => {
  const { user } = await openBoard();
  fireEvent.keyDown(document.body, { key: "e", code: "KeyE", repeat: true });
  await user.keyboard("{Control>}e#{/Control}");
  expect(rowKeys()).toEqual(["a", "b", "c"]);
});

test("a symbol's key works where the layout needs Shift for it", async () => {
  await openBoard();
  fireEvent.keyDown(document.body, { key: "?", code: "Minus", shiftKey: true });
  expect(screen.getByRole("dialog", { name: "Keyboard shortcuts" }).textContent).toContain("Snooze");
});

test("arrivals wait while the list is in use, and come at once when it is not", async () => {
  const { user, change } = await openBoard();
  await change({ board: () => board(["x", "a", "b"].map((key) => row(key))) });
  await waitFor(() => expect(rowKeys()).toEqual(["x", "a", "b"]));

  await user.keyboard("j");
  await change({ board: () => board(["y", "x", "a", "b"].map((key) => row(key))) });
  await button("1 new");
  expect(rowKeys()).toEqual(["x", "a", "b"]);
  await user.keyboard("n");
  expect(rowKeys()).toEqual(["y", "x", "a", "b"]);
  expect(cursorKey()).toBe("a");
});

test("a group shows five rows until more are asked for", async () => {
  const { user } = await openBoard({ board: () => board([..."abcdefg"].map((key) => row(key))) });
  expect(rowKeys()).toHaveLength(5);
  await user.click(await button("Show 2 more"));
  expect(rowKeys()).toHaveLength(7);
});

test("an archive's row ages up to the archive's end", async () => {
  await openBoard({
    board: () => board([row("a", { since: "2019-05-01T10:00:00Z", as_of: "2019-05-01T13:00:00Z" })]),
  });
  expect(document.querySelector("[data-key] time")?.textContent).toBe("3h");
});

test.each([
  [{}, /^Nothing needs you · checked/],
  [{ complete: false }, /^Still reading/],
  [{ state: "paused" }, /^Polling is paused/],
  [{ state: "stale", complete: false }, /^Messages may be waiting/],
  [{ state: "offline" }, /^Messages may be waiting/],
  [{ state: "signed_out", complete: false }, /^Messages may be waiting/],
] as const)("an empty Board in the state %o says %s", async (state, words) => {
  openWindow({ board: () => board([]), overview: () => overview(state) });
  expect((await screen.findByRole("heading", { level: 2 })).textContent).toMatch(words);
});

test("the palette runs a command on the selected row", async () => {
  const { user, requests } = await openBoard();
  await user.keyboard("j{Control>}k{/Control}");
  await user.keyboard("ignore{Enter}");
  expect(requests("act")).toEqual([{ keys: ["b"], action: { kind: "ignore" } }]);
});

test("a selection with nothing to reopen offers no Reopen", async () => {
  const { user } = await openBoard();
  await user.keyboard("x");
  const bar = within(screen.getByRole("region", { name: "Selection" }));
  expect(bar.queryByRole("button", { name: "Done" })).not.toBeNull();
  expect(bar.queryByRole("button", { name: "Reopen" })).toBeNull();
});
