import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { connection, importReport, overview, problem, setting, troubled } from "./testing/examples";
import { button, openWindow } from "./testing/window";

const firstRun = () => overview({ first_run: true, state: "not_connected", connections: [] });

test("an unreadable ledger fills the window until it can be read", async () => {
  let readable = false;
  const { user } = openWindow({
    overview: () => (readable ? overview() : Promise.reject(problem("ledger_unreadable"))),
  });
  expect((await screen.findByRole("alert")).textContent).toContain("Cause of ledger_unreadable.The remedy.");
  readable = true;
  await user.click(await button("Try again"));
  await screen.findByText("Summary of a");
});

test("a locked keychain offers Retry and starts no onboarding", async () => {
  const { user, requests } = openWindow({
    overview: () =>
      overview({ state: "keychain_locked", problem: problem("keychain_locked"), connections: [] }),
    retry_keychain: () => null,
  });
  await user.click(await button("Retry"));
  expect(requests("retry_keychain")).toHaveLength(1);
  expect(screen.queryByText(/Welcome/)).toBeNull();
});

test("a lost login is checked again by a poll", async () => {
  const { user, requests } = openWindow({
    overview: () => troubled("signed_out", "signed_out"),
  });
  await user.click(await button("I signed in, check again"));
  expect(requests("poll")).toHaveLength(1);
});

test("the first run goes on to the channels after it has ceased to be one", async () => {
  const { user, requests, change } = openWindow({
    overview: firstRun,
    connect: () => connection({ state: "no_channels" }),
    list_channels: () => [
      { id: "C1", name: "general", label: "#general", kind: "public", watched: false },
      { id: "C2", name: "support", label: "#support", kind: "public", watched: false },
    ],
    change_settings: () => [],
  });
  await user.click(await button("Connect Slack"));
  await user.type(await screen.findByLabelText("Token"), "made-up{Enter}");
  await change({ overview: () => overview({ state: "no_channels" }) });
  await user.type(await screen.findByRole("textbox", { name: "Find a channel" }), "#Sup{Enter}");
  await user.click(await button("Watch these channels"));
  await screen.findByRole("navigation");
  expect(requests("connect")).toEqual([{ values: { slack_token: "made-up", slack_cookie: "" } }]);
  expect(requests("change_settings")).toEqual([{ workspace: "default", values: { channels: "<#C2>" } }]);
});

test("choosing channels keeps a watched one that Slack does not list", async () => {
  const { user, requests } = openWindow({
    settings: () => [setting("channels", ["#general", "#hidden"])],
    list_channels: () => [{ id: "C1", name: "general", label: "#general", kind: "public", watched: true }],
    change_settings: () => [],
  });
  await user.click(await button("Settings"));
  await user.click(await button("Choose channels"));
  await screen.findByRole("checkbox", { name: "#general" });
  await user.click(await button("Watch these channels"));
  expect(requests("change_settings")).toEqual([
    { workspace: "default", values: { channels: "<#C1>, #hidden" } },
  ]);
});

test("an import says what kind of archive it was, and what came along", async () => {
  const { user, requests } = openWindow(
    {
      overview: firstRun,
      import: () =>
        importReport({ kind: "original_ledger", taken_over: { verdicts: 2, drafts: 1, handled: 0 } }),
    },
    null,
    { pick_archive: "/old/ledger.json" },
  );
  await user.click(await button("Open an archive"));
  await user.click(await button("Choose a file"));
  await screen.findByText(/earlier Slack Radar’s ledger has 2 messages/);
  expect(screen.getByRole("main").textContent).toContain("Verdicts taken over2Drafts taken over1Show");
  expect(requests("import")).toEqual([{ path: "/old/ledger.json" }]);
});

test("a refused setting stays in its field, with cause and remedy", async () => {
  const { user } = openWindow(
    {
      settings: () => [setting("quiet_hours", "")],
      change_settings: () => Promise.reject(problem("bad_setting")),
    },
    { type: "settings" },
  );
  const field = await screen.findByRole<HTMLInputElement>("textbox", { name: "Quiet hours" });
  await user.type(field, "late{Enter}");
  await waitFor(() => expect(field.getAttribute("aria-invalid")).toBe("true"));
  expect(field.value).toBe("late");
  expect(screen.getByRole("alert").textContent).toBe("Cause of bad_setting. The remedy.");
});

test("Esc drops what was typed into a setting, and a second one frees the keys", async () => {
  const { user, requests } = openWindow(
    { settings: () => [setting("quiet_hours", "")] },
    { type: "settings" },
  );
  await user.type(await screen.findByRole("textbox", { name: "Quiet hours" }), "late{Escape}{Escape}");
  await user.keyboard("gb");
  await screen.findByRole("main", { name: "Board" });
  expect(requests("change_settings")).toEqual([]);
});

test("a channel that cannot be read is named in the banner, beside the way to drop it", async () => {
  openWindow({ overview: () => troubled("failing", "unknown_channel") });
  const banner = await screen.findByRole("alert");
  expect(banner.textContent).toContain("Cause of unknown_channel.");
  expect(banner.contains(await button("Choose channels"))).toBe(true);
});

test("the shortcut has one field, which saves what is written in it", async () => {
  const { user, requests } = openWindow(
    { settings: () => [setting("shortcut", "Ctrl+Alt+R")], change_settings: () => [] },
    { type: "settings" },
  );
  const field = await screen.findByLabelText("Shortcut");
  await user.clear(field);
  await user.type(field, "off{Enter}");
  expect(requests("change_settings")).toEqual([{ values: { shortcut: "off" } }]);
});
