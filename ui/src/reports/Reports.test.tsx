import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Report } from "../api/generated";
import { ledgerFilter } from "../ledger/filter";
import { problem } from "../testing/examples";
import { held, insights, report, watch } from "../testing/reports";
import { button, type Core, openWindow } from "../testing/window";

async function open(keys: string, answers: Core, shell: Record<string, unknown> = {}) {
  const core = { watches: () => [watch("plans")], reports: () => [], watch_templates: () => [], ...answers };
  const window = openWindow(core, null, shell);
  await screen.findByRole("main", { name: "Board" });
  await window.user.keyboard(keys);
  await screen.findByRole("main", { name: "Reports" });
  return window;
}

test("a run goes on behind another tab, and then shows its report with its warnings", async () => {
  const run = held<Report>();
  const { user, requests, change } = await open("gr", { run_watch: () => run.answer });
  await user.click(await button("Run now"));
  await user.keyboard("gbgr");
  await screen.findByRole("status", { name: "Progress" });
  await user.click(await button("Run now"));
  expect(requests("run_watch")).toEqual([{ source: { name: "plans" } }]);

  await change({ reports: () => [report(4)], report: () => report(4) });
  run.release(report(4, { warnings: ["The folder is full."] }));
  await screen.findByText("The folder is full.");
  await screen.findByRole("heading", { name: "Report 4" });
  expect(screen.queryByRole("status", { name: "Progress" })).toBeNull();
});

test("a rerun sends its period, and a refusal is shown", async () => {
  const refusal = problem("bad_request");
  const { user, requests } = await open("gr", { run_watch: () => Promise.reject(refusal) });
  await user.click(await button("Rerun a period…"));
  await user.selectOptions(screen.getByLabelText("Period"), "One day");
  await user.type(screen.getByLabelText("Day"), "someday{Enter}");
  expect((await screen.findByRole("alert")).textContent).toContain(refusal.message);
  expect(requests("run_watch")).toEqual([{ source: { name: "plans" }, dates: { date: "someday" } }]);
});

test("a notification opens its report, of any watch and age", async () => {
  const of = (id: number) => report(id, { watch: "asks" });
  openWindow(
    {
      watches: () => [watch("plans"), watch("asks")],
      reports: () => [9, 8, 7, 6, 5].map(of),
      report: ({ id }) => of(id),
    },
    { type: "report", id: 5 },
  );
  await screen.findByRole("heading", { name: "Report 5" });
  screen.getByRole("heading", { name: "asks" });
});

test("a report that is purged while on show loses its text and its memory", async () => {
  const kept = report(1, { memory: "Ana owes a plan" });
  const { change } = await open("gr", { reports: () => [kept], report: () => kept });
  await screen.findByText("Ana owes a plan");
  const purged = report(1, { is_kept: false, markdown: "" });
  await change({ reports: () => [purged], report: () => purged });
  await screen.findByText(/its text is gone/);
  expect(screen.queryByText("Ana owes a plan")).toBeNull();
});

test("an import names what is not carried over", async () => {
  let watches = [watch("old")].slice(1);
  const { user, requests } = await open(
    "gr",
    {
      watches: () => watches,
      save_watch() {
        watches = [watch("old")];
        return {
          ...watch("old"),
          not_carried_over: [{ field: "storage", why: "The ledger has it." }],
          warnings: [],
        };
      },
    },
    { pick_watch: "/old-config.json" },
  );
  await user.click(await button("Import a file…"));
  expect((await screen.findByRole("list", { name: "Not carried over" })).textContent).toBe(
    "storage The ledger has it.",
  );
  expect(requests("save_watch")).toEqual([{ source: { file: "/old-config.json" } }]);
});

test("removing asks first", async () => {
  const { user, requests } = await open("gr", { remove_watch: () => null });
  await user.click(await button("Remove…"));
  expect(requests("remove_watch")).toEqual([]);
  await user.click(await button("Remove"));
  await waitFor(() => expect(requests("remove_watch")).toEqual([{ source: { name: "plans" } }]));
});

test("insights are read for a new period and on Refresh, never on a change", async () => {
  const { user, requests, change } = await open(
    "gi",
    { insights: () => insights() },
    { pick_destination: "/a.csv" },
  );
  await button("5 items");
  const boards = requests("board").length;
  await change({});
  await waitFor(() => expect(requests("board").length).toBeGreaterThan(boards));
  await user.selectOptions(screen.getByLabelText("Period"), "All time");
  await waitFor(() => expect(document.querySelector("[aria-busy=true]")).toBeNull());
  await user.click(await button("Refresh"));
  expect(requests("insights")).toEqual([{ days: 30 }, {}, {}]);
  await user.click(await button("Export CSV…"));
  await waitFor(() =>
    expect(requests("export_insights")).toEqual([{ insights: {}, path: "/a.csv", overwrite: true }]),
  );
});

test("a repeat opens beside the insights, and a segment leads to its items", async () => {
  const { user } = await open("gi", { insights: () => insights() });
  const gaps = within(await screen.findByRole("region", { name: "Asked again and again" }));
  await user.click(gaps.getByRole("button"));
  await screen.findByRole("complementary", { name: "Detail" });
  await user.keyboard("{Escape}");
  expect(document.activeElement).toBe(gaps.getByRole("button"));

  await user.click(await button(/Bug report: 2 items/));
  await screen.findByRole("main", { name: "Ledger" });
  expect(ledgerFilter.get()).toMatchObject({ search: "on:2026-03-02", category: ["bug-report"] });
  ledgerFilter.reset();
});

test("the handover is copied as Markdown", async () => {
  const { user } = await open("gh", { handover: () => ({ markdown: "## Who waits\n\n- **Ana**" }) });
  await screen.findByRole("heading", { name: "Who waits" });
  await user.click(await button("Copy"));
  expect(await navigator.clipboard.readText()).toBe("## Who waits\n\n- **Ana**");
});
