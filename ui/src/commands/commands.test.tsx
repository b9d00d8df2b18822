import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, onTestFinished, test } from "vitest";
import { board, crewed, detail, overview, row, setting } from "../testing/examples";
import { button, openWindow } from "../testing/window";
import { commandIds, commands } from "./registry";

const PALETTE = "{Control>}k{/Control}";

test("a command that the palette leaves out has a key", () => {
  expect(commandIds.filter((id) => commands[id].motion && commands[id].keys.length === 0)).toEqual([]);
});

test.each([
  ["ga", "Activity"],
  ["gc", "Settings"],
])("%s leads to %s, though its second key is also a command", async (keys, name) => {
  const { user } = openWindow({
    overview: () => crewed(),
    board: () => board([..."abcdef"].map((key) => row(key))),
  });
  await button("Show 1 more");
  await user.keyboard(keys);
  await screen.findByRole("main", { name });
});

test("the palette presses a button that has no command", async () => {
  const { user, requests } = openWindow({ deliver_digest: () => new Promise(() => {}) });
  await button("Digest now");
  await user.keyboard(`${PALETTE}digest now{Enter}`);
  await waitFor(() => expect(requests("deliver_digest")).toHaveLength(1));
});

test("the palette leads to Send, and does not press it", async () => {
  const { user, requests } = openWindow(
    { show: ({ key }) => detail(key, { draft: "On it.", draft_by: "owner" }) },
    { type: "item", key: "a" },
  );
  const send = await button("Send to thread");
  await user.keyboard(`${PALETTE}send to thread{Enter}`);
  expect(document.activeElement).toBe(send);
  expect(send.textContent).toBe("Send to thread");
  expect(requests("send")).toEqual([]);
});

test("the palette names a link by its address, never by its sender's label", async () => {
  const { message } = detail("a");
  const markup: typeof message.markup = [
    { type: "link", url: "https://a.example/", label: "Reconnect Slack" },
  ];
  const { user } = openWindow(
    { show: ({ key }) => detail(key, { message: { ...message, markup } }) },
    { type: "item", key: "a" },
  );
  await screen.findByRole("link", { name: "Reconnect Slack" });
  await user.keyboard(PALETTE);
  await screen.findByRole("option", { name: /Open the link https:..a.example/ });
  expect(screen.queryByRole("option", { name: /Reconnect Slack/ })).toBeNull();
});

test("the palette finds a setting inside a closed fold", async () => {
  const { user } = openWindow({ settings: () => [setting("backfill_hours", 24)] }, { type: "settings" });
  const field = await screen.findByLabelText("First poll, in hours");
  await user.keyboard(`${PALETTE}first poll{Enter}`);
  expect(document.activeElement).toBe(field);
  expect(field.closest("details")?.open).toBe(true);
});

test("the palette works on the first run", async () => {
  const { user } = openWindow({ overview: () => overview({ first_run: true, connections: [] }) });
  await button("Open an archive");
  await user.keyboard(`${PALETTE}open an archive{Enter}`);
  await screen.findByLabelText("Path of the archive");
});

test("zoom keys work with or without Shift, and in a dialog, but not without Ctrl", async () => {
  onTestFinished(() => localStorage.clear());
  const { user, requests } = openWindow();
  await screen.findByText("Summary of a");
  const press = (key: string, held: object) =>
    fireEvent.keyDown(document.body, { key, code: "Equal", ...held });
  press("=", { ctrlKey: true });
  press("+", { ctrlKey: true, shiftKey: true });
  press("-", {});
  await user.keyboard("h");
  press("-", { ctrlKey: true });
  press("0", { ctrlKey: true, shiftKey: true });
  expect(requests("plugin:webview|set_webview_zoom")).toMatchObject(
    [1.1, 1.25, 1.1, 1].map((value) => ({ value })),
  );
});
