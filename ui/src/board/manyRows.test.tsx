import { screen, waitFor } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import { board, row } from "../testing/examples";
import { type Core, cursorKey, openWindow, rowKeys } from "../testing/window";

const ROWS = Array.from({ length: 5000 }, (_, index) => row(`r${index}`));

// The test's page has no layout, and a long group draws only what fits.
beforeEach(() => {
  const view = vi.spyOn(HTMLElement.prototype, "clientHeight", "get").mockReturnValue(600);
  const row = vi.spyOn(HTMLElement.prototype, "offsetHeight", "get").mockReturnValue(36);
  return () => {
    view.mockRestore();
    row.mockRestore();
  };
});

async function openAllRows(core: Core = {}) {
  const window = openWindow({ board: () => board(ROWS), ...core });
  await screen.findByText("Summary of r0");
  await window.user.keyboard("a");
  return window;
}

test("of thousands of rows, only those in view are drawn", async () => {
  await openAllRows();
  expect(rowKeys().length).toBeGreaterThan(15);
  expect(rowKeys().length).toBeLessThan(40);
});

test("the cursor's row is drawn and acted on, however far down it is", async () => {
  const { user, requests } = await openAllRows();
  await user.keyboard("j".repeat(45));
  expect(cursorKey()).toBe("r45");
  await user.keyboard("e");
  expect(cursorKey()).toBe("r46");
  expect(requests("act")).toEqual([{ keys: ["r45"], action: { kind: "done" } }]);
});

test("rows that are done stay away while the Board is still being read again", async () => {
  const { user, requests, change } = await openAllRows();
  const answers: (() => void)[] = [];
  const rest = board(ROWS.slice(3));
  await change({ board: () => new Promise((resolve) => answers.push(() => resolve(rest))) });
  await user.keyboard("eee");
  await waitFor(() => expect(answers).toHaveLength(1));
  expect(rowKeys()[0]).toBe("r3");
  expect(requests("act")).toHaveLength(3);
  await change({ board: () => rest });
  answers[0]?.();
});
