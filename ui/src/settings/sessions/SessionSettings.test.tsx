import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Setting } from "../../api/generated";
import { setting } from "../../testing/examples";
import { withAgent } from "../../testing/sessions";
import { button, openWindow } from "../../testing/window";
import { SESSION_KEYS } from "./SessionSettings";

async function openSettings(values: Record<string, Setting["value"]>) {
  const window = openWindow({
    overview: () => withAgent(),
    settings: () => SESSION_KEYS.map((key) => setting(key, values[key] ?? "")),
    change_settings: () => [],
  });
  await window.user.click(await button("Settings"));
  await screen.findByRole("region", { name: "Coding sessions" });
  return window;
}

test("each key of sessions has one field, and none under Advanced", async () => {
  await openSettings({ fix_ticket: "linear-bot", gate_model: true });
  const fields = [...document.querySelectorAll("[name]")];
  expect(fields.map((it) => it.getAttribute("name")).sort()).toEqual(SESSION_KEYS.toSorted());
  expect(fields.every((it) => it.closest("[aria-label='Coding sessions']"))).toBe(true);
});

test("the Unattended switch states its risk, and values go as they are typed", async () => {
  const { user, requests } = await openSettings({ unattended: false, auto_start: false });
  await user.click(
    screen.getByRole("checkbox", {
      name: "Work without asking",
      description: /People who can post in Slack can steer/,
    }),
  );
  await user.selectOptions(
    screen.getByRole("combobox", { name: "When you are mentioned" }),
    "Auto: start a session",
  );
  await user.type(screen.getByRole("textbox", { name: "Clones" }), "a/b=/b{Enter}a/c=/c{Tab}");
  expect(requests("change_settings")).toEqual([
    { values: { unattended: "true" } },
    { values: { auto_start: "true" } },
    { values: { clones: "a/b=/b\na/c=/c" } },
  ]);
});

test("the header says whether the grant holds, and one click turns Unattended off", async () => {
  const granted = (granted_until: string | null) => ({
    overview: () => withAgent({ unattended: true, granted_until }),
  });
  const { user, requests, change } = openWindow({
    ...granted("2999-03-02T09:15:00Z"),
    change_settings: () => [],
  });
  await screen.findByRole("switch", { name: /^Unattended · until 10:15/ });
  await change(granted("2020-03-02T09:15:00Z"));
  await user.click(await screen.findByRole("switch", { name: "Unattended · lapsed" }));
  expect(requests("change_settings")).toEqual([{ values: { unattended: "false" } }]);
});
