import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Memory, Spend } from "../api/generated";
import { coverage, crewed, crewSettings, memory, overview, problem, run } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const KEY = "C-support:1772442000.000100";
const usage = (cost_usd: number) => ({ input_tokens: 1200, output_tokens: 80, cost_usd });
const running = run(9, { state: "running", title: "Investigate 1 item", doing: "Searching", ended_at: null });

async function openTab(name: string, answers: Core = {}) {
  const empty = { runs: () => [], memories: () => [], spend: () => [], activity: () => [] };
  const window = openWindow({ overview: () => crewed(), ...empty, ...answers });
  await screen.findByRole("main", { name: "Board" });
  await window.user.keyboard(`g${name[0]?.toLowerCase()}`);
  await screen.findByRole("main", { name });
  return window;
}

const line = (name: string) => screen.findByRole("listitem", { name });
const list = async (name: string) => within(await screen.findByRole("list", { name }));

test("with no runtime, Team has only the way to set one up", async () => {
  const { user, requests } = await openTab("Team", {
    overview: () => overview(),
    settings: () => crewSettings(),
  });
  expect([...requests("runs"), ...requests("memories"), ...requests("spend")]).toEqual([]);
  await user.click(await button("Set up a crew in Settings"));
  await screen.findByRole("region", { name: "Crew" });
});

test("a run can be stopped, and stands once as it ends", async () => {
  const { user, requests, change } = await openTab("Team", {
    overview: () => crewed({ active: [running] }),
    runs: () => [running],
    stop_run: () => null,
  });
  expect((await line(running.title)).textContent).toContain("Running: Searching");
  await user.click(await button("Stop"));
  expect(requests("stop_run")).toEqual([{ id: 9 }]);
  await change({ overview: () => crewed(), runs: () => [{ ...running, state: "stopped" }] });
  await waitFor(async () => expect((await line(running.title)).textContent).toContain("Stopped"));
  expect(screen.queryByRole("button", { name: "Stop" })).toBeNull();
});

test("an ended run has its problem, warning and cost as text, and leads to its item", async () => {
  const failed = run(1, {
    state: "failed",
    problem: problem("model_failed"),
    warning: "<b>Cut short.</b>",
    usage: usage(0.001),
    keys: [KEY],
  });
  const { user, requests } = await openTab("Team", {
    overview: () => ({ ...crewed(), coverage: [coverage("#support")] }),
    runs: () => [failed],
  });
  const { textContent } = await line(failed.title);
  for (const part of ["Cause of model_failed. The remedy.", "<b>Cut short.</b>", "<$0.01"]) {
    expect(textContent).toContain(part);
  }
  await user.click(await button(/^#support/));
  await waitFor(() => expect(requests("show")).toContainEqual({ key: KEY }));
});

test("older runs come on request", async () => {
  const all = [8, 7, 6, 5, 4, 3, 2, 1].map((id) => run(id, { title: `Run ${id}` }));
  const { user } = await openTab("Team", { runs: ({ limit }) => all.slice(0, limit) });
  await line("Run 4");
  expect(screen.queryByText("Run 3")).toBeNull();
  await user.click(await button("Show older runs"));
  await line("Run 1");
  expect(screen.queryByText("Show older runs")).toBeNull();
});

test("sessions get a column of spend once they have cost something", async () => {
  const spend: Spend[] = [{ day: "2026-03-02", member: "sessions", runs: 2, usage: usage(0.5) }];
  await openTab("Team", { spend: () => spend });
  await screen.findByRole("columnheader", { name: "Sessions" });
  expect(
    screen
      .getAllByRole("cell")
      .slice(-2)
      .map((it) => it.textContent),
  ).toEqual(["2 runs · $0.50", "$0.50"]);
});

test("spend is summed by day, and today's stands against the cap", async () => {
  const spend: Spend[] = [
    { day: "2026-03-02", member: "lead", runs: 3, usage: usage(1) },
    { day: "2026-03-02", member: "watcher", runs: 1, usage: usage(0.25) },
  ];
  await openTab("Team", { overview: () => crewed({ spent_today_usd: 1.25 }), spend: () => spend });
  await screen.findByText(/\$1.25 today, of a daily cap of \$5.00/);
  const cells = await within(screen.getByRole("region", { name: "Spend" })).findAllByRole("cell");
  expect(cells.slice(1).map((it) => it.textContent)).toEqual([
    "3 runs · $1.00",
    "–",
    "1 run · $0.25",
    "$1.25",
  ]);
});

test("memories are approved, refused, edited, retired, restored and added", async () => {
  const memories: Memory[] = [
    memory(1, "Ana owns <i>billing</i>.", { state: "proposed", lapses_at: "2020-04-01T09:00:00Z" }),
    memory(2, "Exports run nightly."),
    memory(3, "The old API is kept.", { state: "retired" }),
  ];
  const { user, requests } = await openTab("Team", {
    memories: () => memories,
    change_memory: () => memory(4, ""),
  });
  const proposed = await list("Proposed");
  proposed.getByText("Ana owns <i>billing</i>.");
  proposed.getByText(/Lapses Apr 1, 2020/);
  async function press(name: string, among: ReturnType<typeof within> = screen) {
    const it = await among.findByRole("button", { name });
    await waitFor(() => expect(it.hasAttribute("aria-disabled")).toBe(false));
    await user.click(it);
  }
  for (const name of ["Approve", "Refuse", "Retire", "Restore"]) await press(name);
  await press("Edit", await list("Kept"));
  await user.keyboard(" At 2.{Enter}");
  await waitFor(() => expect(screen.queryByLabelText("Fact")).toBeNull());
  await press("Add a fact");
  await user.selectOptions(screen.getByLabelText("Topic"), "people");
  await user.type(screen.getByLabelText("Fact"), "Bo is on call.{Enter}");
  expect(requests("change_memory")).toEqual([
    { kind: "approve", id: 1 },
    { kind: "retire", id: 1 },
    { kind: "retire", id: 2 },
    { kind: "restore", id: 3 },
    { kind: "edit", id: 2, text: "Exports run nightly. At 2." },
    { kind: "add", text: "Bo is on call.", topic: "people" },
  ]);
});

test("a refused fact stays in its field, with the cause", async () => {
  const { user } = await openTab("Team", { change_memory: () => Promise.reject(problem("bad_request")) });
  await user.click(await button("Add a fact"));
  await user.keyboard("A fact.{Enter}");
  await screen.findByText(/Cause of bad_request/);
  expect(screen.getByLabelText("Fact")).toHaveProperty("value", "A fact.");
});

test("Activity shows a run while it lasts, and then its line in the log", async () => {
  const { change } = await openTab("Activity", { overview: () => crewed({ active: [running] }) });
  within(await screen.findByRole("region", { name: "Under way" })).getByRole("button", { name: "Stop" });
  await change({
    overview: () => crewed(),
    activity: () => [
      { id: 1, at: running.queued_at, kind: "crew", text: "Found 2 links.", failed: false, key: null },
    ],
  });
  await screen.findByText("Found 2 links.");
  await waitFor(() => expect(screen.queryByRole("region", { name: "Under way" })).toBeNull());
});
