import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { PurgeReport, PurgeRequest } from "../api/generated";
import { connection, coverage, overview, setting } from "../testing/examples";
import { button, openWindow } from "../testing/window";

const purge = ({ confirm }: PurgeRequest): PurgeReport => ({
  deleted: confirm,
  items: 12,
  open: 0,
  drafts: 0,
  channels: [],
  kept_open: 3,
  kept_sending: 0,
  copies: [],
  problem: null,
});

test("a purge deletes what its preview was asked for, and nothing before that", async () => {
  const { user, requests } = openWindow(
    { overview: () => overview({ coverage: [coverage("#support")] }), purge },
    { type: "settings" },
  );
  await user.click(await button("Purge…"));
  expect(await button("Delete")).toHaveProperty("disabled", true);
  await user.selectOptions(screen.getByLabelText("Age to purge"), "30");
  await user.selectOptions(screen.getByLabelText("Channel to purge"), "#support");
  await screen.findByText(/Kept, as open or holding a draft: 3/);
  const previewed = requests("purge").at(-1) as PurgeRequest;
  expect(previewed).toMatchObject({ channel: ["C-support"], include_open: false });
  expect(Math.round((Date.now() - Date.parse(previewed.before ?? "")) / 86_400_000)).toBe(30);

  await user.click(await button("Delete 12 items"));
  await screen.findByText("Deleted 12 items");
  const confirmed = (requests("purge") as PurgeRequest[]).filter(({ confirm }) => confirm);
  expect(confirmed).toEqual([{ ...previewed, confirm: true }]);
});

test("a longer retention is saved at once, and a shorter one after its preview", async () => {
  const { user, requests } = openWindow(
    { settings: () => [setting("retention_days", 90)], change_settings: () => [], purge },
    { type: "settings" },
  );
  const keep = await screen.findByRole("combobox", { name: "Keep closed items" });
  await user.selectOptions(keep, "30");
  await screen.findByText("12 items would go, with no Undo.");
  expect(requests("change_settings")).toEqual([]);
  await user.click(await button("Delete older ones from now on"));
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  await user.selectOptions(keep, "For good");
  expect(requests("change_settings")).toEqual(
    ["30", "0"].map((days) => ({ values: { retention_days: days } })),
  );
});

test("an export goes where the save dialog says, and a cancelled dialog writes nothing", async () => {
  const shell = { pick_destination: null as string | null };
  const { user, requests } = openWindow(
    { export: ({ path }) => ({ path, items: 3, bytes: 9 }) },
    { type: "settings" },
    shell,
  );
  await user.click(await button("Back up…"));
  shell.pick_destination = "/out/items";
  await user.selectOptions(screen.getByLabelText("Export format"), "jsonl");
  await user.click(await button("Export…"));
  await screen.findByText("Saved 3 items to /out/items");
  expect(requests("export")).toEqual([{ path: "/out/items", format: "jsonl", overwrite: true }]);
  expect(requests("pick_destination")[0]).toEqual({
    name: expect.stringMatching(/^slack-radar-\d{4}-\d\d-\d\d\.db$/),
  });
  expect(requests("backup")).toEqual([]);
});

test("what no source can do is not on offer, and says why", async () => {
  const capabilities = { title: "Bot", lacks: { search: "No search.", self_dm: "No DM." }, warnings: [] };
  openWindow(
    {
      overview: () => overview({ connections: [connection({ capabilities })] }),
      settings: () => [setting("mentions_anywhere", true), setting("digest_destination", "dashboard")],
    },
    { type: "settings" },
  );
  const anywhere = await screen.findByRole("checkbox", { name: "Mentions anywhere" });
  expect(anywhere).toMatchObject({ disabled: true, checked: false });
  expect(screen.getByLabelText("Deliver as").textContent).toBe("A notification");
  screen.getByText(/Not with this source: No search./);
  screen.getByText(/Not with this source: No DM./);
});
