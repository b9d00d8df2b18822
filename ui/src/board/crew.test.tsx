import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Detail, Run, Work } from "../api/generated";
import { agents, board, crewed, detail, member, overview, problem, row, run } from "../testing/examples";
import { button, type Core, openWindow, rowKeys } from "../testing/window";

const AT = "2026-03-02T09:00:00Z";
const running: Work = { run: 4, job: "investigate", state: "running", text: "Searching GitHub" };
const link = { url: "https://github.com/acme/app/issues/12", title: "Export hangs", state: "open" };
const findings: Detail["findings"] = {
  note: "See <b>https://evil.example</b>",
  links: [link],
  investigated_at: AT,
  hand_off: { title: "Fix the export", repo: "acme/app", prompt: "The whole task", at: AT },
};

const withCrew = (core: Core = {}, key?: string) =>
  openWindow(
    {
      overview: () => crewed(),
      show: ({ key }) => detail(key, { repositories: ["acme/app"] }),
      investigate: () => [run(1, { title: "Investigate 2 items" })],
      ask_lead: () => [run(2)],
      reanalyze: () => [run(3)],
      ...core,
    },
    key ? { type: "item", key } : null,
  );

test.each([
  ["no runtime", overview(), false],
  ["the sample", overview({ sample: true, agents: agents() }), false],
  ["the crew off", crewed({ state: "off" }), true],
])("with %s, findings show and nothing asks an agent", async (_, answer, hasSwitch) => {
  const { user, requests } = withCrew({
    overview: () => answer,
    board: () => board([row("a", { action: "investigate" })], { waiting_for_lead: 9, stale_drafts: 2 }),
    show: () => detail("a", { findings, draft: "Hello", draft_by: "lead", stale_replies: ["101.000000"] }),
  });
  await user.click(await button("Open"));
  await screen.findByText("Fix the export");
  await user.keyboard("iqyc{Shift>}QYWI{/Shift}");
  expect(screen.queryByRole("switch") !== null).toBe(hasSwitch);
  expect(screen.queryByRole("button", { name: /Investigate|Ask lead|Re-analyze/i })).toBeNull();
  expect(screen.queryByRole("textbox", { name: "Ask the lead" })).toBeNull();
  expect(["investigate", "ask_lead", "reanalyze", "say"].flatMap(requests)).toEqual([]);
});

test("the Crew switch saves its setting, and shows what the core then says", async () => {
  let state: "on" | "off" = "on";
  const { user, requests } = withCrew({
    overview: () => crewed({ state }),
    change_settings: () => {
      state = "off";
      return [];
    },
  });
  await user.click(await screen.findByRole("switch", { name: "Crew", checked: true }));
  await screen.findByRole("switch", { checked: false });
  expect(requests("change_settings")).toEqual([{ values: { crew_enabled: "false" } }]);
});

test("a crew that is held back is named without alarm, and can be tried again", async () => {
  const { user, requests } = withCrew({
    overview: () =>
      crewed({
        state: "rate_limited",
        line: "The model is busy",
        problem: problem("rate_limited"),
        retry_at: AT,
      }),
    retry_crew: () => null,
  });
  const banner = (await screen.findByText("The model is busy.")).closest("[role=status]");
  expect(banner?.textContent).toMatch(/The remedy\. Next try: .*Built-in verdicts go on/);
  expect(screen.queryByRole("alert")).toBeNull();
  await user.click(await button("Try again"));
  expect(requests("retry_crew")).toHaveLength(1);
  await user.click(await button("Open Settings"));
  await screen.findByRole("main", { name: "Settings" });
});

test("at the daily cap nothing offers a try, since none would be made", async () => {
  const capped = { spent_today_usd: 5, daily_cap_usd: 5, line: "The cap is reached", retry_at: AT };
  const { change } = withCrew({ overview: () => crewed({ ...capped, state: "out_of_budget" }) });
  const banner = (await screen.findByText("The cap is reached.")).closest("[role=status]");
  expect(banner?.textContent).not.toMatch(/Try again|Next try/);
  await change({ overview: () => crewed({ ...capped, state: "out_of_budget", spent_today_usd: 1 }) });
  await button("Try again");
});

test("the Now strip follows each member, and Today keeps the count beside the Lead's sentence", async () => {
  const crew = (working: boolean) => [
    member("poller", "Poller"),
    member("lead", "Radar Lead", { working, doing: "Triage 12 items", last_run: "12 verdicts" }),
  ];
  const { change } = withCrew({
    overview: () => ({ ...crewed(), crew: crew(true) }),
    board: () => board([row("a")], { lead_today: { text: "Exports are failing.", at: AT } }),
  });
  const strip = within(await screen.findByRole("region", { name: "Now" }));
  strip.getByText("Triage 12 items");
  expect(screen.getByRole("region", { name: "Today" }).textContent).toMatch(
    /A quiet day\..*Radar Lead, .*10:00.*Exports are failing\./,
  );
  await change({ overview: () => ({ ...crewed(), crew: crew(false) }) });
  await strip.findByText("12 verdicts");
});

test("a cluster's Investigate covers its members, once however it is pressed", async () => {
  let answer = (_: Run[]) => {};
  const cluster = row("a", { action: "investigate", members: ["a", "z"], cluster_size: 2 });
  const { user, requests, change } = withCrew({
    board: () => board([cluster]),
    investigate: () => new Promise((resolve) => (answer = resolve)),
  });
  const press = await button("Investigate");
  fireEvent.click(press);
  fireEvent.click(press);
  await change({
    board: () => board([{ ...cluster, work: running }]),
    show: () => detail("a", { work: running, repositories: ["acme/app"] }),
  });
  answer([run(4)]);
  await screen.findByText("Searching GitHub");
  await screen.findByText(/Asked the crew/);
  await user.click(press);
  await user.keyboard(".iq");
  expect(requests("investigate")).toEqual([{ keys: ["a", "z"], repositories: "" }]);
  expect(requests("ask_lead")).toEqual([]);
});

test("a row tells its stale replies, links, hand-off and result, and Ask lead names it", async () => {
  const work: Work = { ...running, state: "failed", text: "gh is logged out" };
  const { user, requests } = withCrew({
    board: () =>
      board([
        row("a", {
          action: "ask_lead",
          has_draft: true,
          stale_replies: 2,
          links: [link],
          hand_off: "Fix",
          work,
        }),
      ]),
  });
  await screen.findByText("Draft · 2 new");
  for (const title of ["Export hangs", "Hand-off: Fix", "gh is logged out"]) screen.getByTitle(title);
  await user.click(await button("Ask lead"));
  expect(requests("ask_lead")).toEqual([{ keys: ["a"] }]);
});

test("the Board's batches show only where something waits, and a refusal is told", async () => {
  const { user, requests, change } = withCrew({
    board: () => board([row("a")], { waiting_for_lead: 12, stale_drafts: 3 }),
    reanalyze: () => Promise.reject(problem("busy")),
  });
  await user.click(await button("Ask Lead (5 of 12 waiting)"));
  await user.click(await button("Re-analyze 3 stale"));
  await screen.findByText(/Cause of busy/);
  expect([...requests("ask_lead"), ...requests("reanalyze")]).toEqual([{ keys: [] }, { keys: [] }]);
  await change({ board: () => board([row("a")], { waiting_for_lead: 5 }) });
  await button("Ask Lead (5 waiting)");
  expect(screen.queryByRole("button", { name: /stale/ })).toBeNull();
});

test("with no repository set, Investigate asks for some, and keeps a refused answer", async () => {
  const { user, requests, change } = withCrew(
    { show: () => detail("a"), investigate: () => Promise.reject(problem("bad_request")) },
    "a",
  );
  await user.click(await button("Investigate"));
  await user.keyboard("acme{Enter}");
  await screen.findByText(/Cause of bad_request/);
  await change({ investigate: () => [run(1)] });
  await user.keyboard("/app{Enter}");
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(requests("investigate")).toMatchObject([{ repositories: "acme" }, { repositories: "acme/app" }]);
});

test("other repositories can be named, beginning with those that are set", async () => {
  const { user, requests } = withCrew({}, "a");
  await user.click(await button("Investigate in other repositories"));
  await user.keyboard("{End}, acme/web{Enter}");
  expect(requests("investigate")).toEqual([{ keys: ["a"], repositories: "acme/app, acme/web" }]);
});

test("a Ledger selection is investigated, and the core's want of a repository opens the dialog", async () => {
  const { user, requests } = withCrew({
    items: () => ({ items: [detail("a"), detail("b")], next: null }),
    counts: () => ({ total: 2, open: 2, resolved: 0, noise: 0 }),
    investigate: ({ repositories }) => (repositories ? [run(1)] : Promise.reject(problem("not_set_up"))),
  });
  await user.click(await button("Ledger"));
  await waitFor(() => expect(requests("show")).toContainEqual({ key: "a" }));
  await user.keyboard("xjx");
  await user.click(await button("Investigate"));
  await screen.findByRole("dialog", { name: "Investigate 2 items" });
  await user.keyboard("acme/app{Enter}");
  expect(requests("investigate").at(-1)).toEqual({ keys: ["a", "b"], repositories: "acme/app" });
});

test("a Ledger row shows its run, and then how it ended", async () => {
  // The Ledger draws only the rows that fit, and here nothing has a height.
  const height = vi.spyOn(HTMLElement.prototype, "clientHeight", "get").mockReturnValue(36);
  onTestFinished(() => height.mockRestore());
  const answers = (work: Work): Core => ({
    runs: () => [run(4, { job: "investigate", state: work.state, keys: ["b"] })],
    show: ({ key }) => detail(key, { work: key === "b" ? work : null }),
  });
  const { user, change, requests } = withCrew({
    items: () => ({ items: [detail("a"), detail("b"), detail("d")], next: null }),
    counts: () => ({ total: 3, open: 3, resolved: 0, noise: 0 }),
    ...answers(running),
  });
  await user.click(await button("Ledger"));
  await screen.findByText("Searching GitHub");
  await change(answers({ ...running, state: "done", text: "2 links found" }));
  expect((await screen.findByText("2 links found")).closest("li")?.dataset.key).toBe("b");
  await change(answers({ ...running, state: "failed", text: "GitHub refuses the login." }));
  expect((await screen.findByTitle("GitHub refuses the login.")).textContent).toBe("Investigate failed");
  expect(rowKeys()).toContain("d");
  expect(requests("show")).not.toContainEqual({ key: "d" });
});

test("a repeat on a row of its own leads to its whole cluster, in the repositories last named", async () => {
  const { user, requests } = withCrew(
    {
      board: () => board([row("a", { cluster_size: 3 })]),
      show: ({ key }) => detail(key, { repeats: [detail("b"), detail("c")] }),
      investigate: ({ repositories }) => (repositories ? [run(1)] : Promise.reject(problem("not_set_up"))),
    },
    "a",
  );
  await screen.findByText("1 of 3");
  await user.click(await button("Investigate"));
  await user.keyboard("acme/app{Enter}");
  await user.click(await button("Investigate all 3"));
  await screen.findByRole("dialog", { name: "Investigate 3 items" });
  await user.keyboard("{Enter}");
  expect(requests("investigate").at(-1)).toEqual({ keys: ["a", "b", "c"], repositories: "acme/app" });
});

test("findings are plain text, but for links that open outside, and the task can be copied", async () => {
  const { user, requests } = withCrew({ show: () => detail("a", { findings }) }, "a");
  const shown = within(await screen.findByRole("region", { name: "Findings" }));
  shown.getByText("See <b>https://evil.example</b>");
  expect(shown.getByRole("listitem").textContent).toBe("Export hangs acme/app#12 Open");
  await user.click(shown.getByRole("link"));
  expect(requests("open_link")).toEqual([{ url: link.url }]);
  await user.click(await button("Copy task"));
  expect(await navigator.clipboard.readText()).toBe("The whole task");
});

test("an item that is never sent to a model says so, and offers no agent", async () => {
  const { user, requests } = withCrew(
    { board: () => board([row("a", { withheld: true })]), show: () => detail("a", { withheld: true }) },
    "a",
  );
  await screen.findByText(/never sent to a model/);
  await user.keyboard("iq{Shift>}W{/Shift}");
  await user.click(await button("Why?"));
  screen.getByText("It asks something.");
  expect(["investigate", "ask_lead", "say"].flatMap(requests)).toEqual([]);
});
