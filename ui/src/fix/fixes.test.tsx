import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Detail, Row } from "../api/generated";
import { board, detail, overview, problem, row, setting } from "../testing/examples";
import { fix, preview, pull, session, withAgent } from "../testing/sessions";
import { button, type Core, openWindow } from "../testing/window";

const AT = "2026-03-02T09:00:00Z";
const MOD_ENTER = "{Control>}{Enter}{/Control}";
const ready: Partial<Detail> = {
  is_ready: true,
  findings: {
    note: null,
    links: [],
    investigated_at: null,
    hand_off: { title: "Fix it", repo: "acme/app", prompt: "Only the task", at: AT },
  },
};
const withRow = (change: Partial<Row>): Core => ({ board: () => board([row("a", change)]) });

const open = (core: Core = {}, key?: string) =>
  openWindow(
    {
      overview: () => withAgent(),
      ...withRow({ action: "dispatch", hand_off: "Fix it" }),
      show: ({ key }) => detail(key, ready),
      preview_dispatch: () => preview(),
      dispatch_fix: () => session(1),
      sessions: () => [session(1)],
      transcript: () => ({ session: session(1), entries: [], revision: 0, read_until: 0 }),
      ...core,
    },
    key ? { type: "item", key } : null,
  );

test("one click dispatches, and the rest of a double click does not press the button that follows", async () => {
  const { user, requests, change } = open();
  await user.click(await button("Dispatch fix"));
  expect(requests("dispatch_fix")).toEqual([{ keys: ["a"] }]);
  await change(
    withRow({ action: "done", fix: fix("a", { unread: 2, pull_request: pull({ checks: "failing" }) }) }),
  );
  fireEvent.click(await button("Done"), { detail: 2 });
  screen.getByText("Making the change");
  screen.getByRole("img", { name: "2 unread" });
  await user.click(await button("PR #12, open, checks fail"));
  expect(requests("open_link")).toEqual([{ url: pull().url }]);
  expect(requests("act")).toEqual([]);
});

test("from the keyboard only a fresh Mod+Enter dispatches", async () => {
  const { user, requests } = open();
  const dispatch = await button("Dispatch fix");
  await user.keyboard(".");
  await screen.findByText(/Ctrl\+Enter starts a session/);
  for (const target of [document.body, dispatch]) {
    fireEvent.keyDown(target, { key: "Enter", code: "Enter", ctrlKey: true, repeat: true });
    fireEvent.keyUp(target, { key: "Enter", code: "Enter" });
  }
  dispatch.focus();
  await user.keyboard("{Enter} ");
  expect(requests("dispatch_fix")).toEqual([]);
  dispatch.blur();
  await user.keyboard(MOD_ENTER);
  expect(requests("dispatch_fix")).toEqual([{ keys: ["a"] }]);
});

test("in the detail Mod+Enter dispatches, but never from the reply box or the Lead's chat", async () => {
  const { user, requests } = open({ send: () => ({ outcome: "sent", ts: null, permalink: null }) }, "a");
  await user.type(await screen.findByRole("textbox", { name: "Ask the lead" }), MOD_ENTER);
  await user.type(await screen.findByRole("textbox", { name: "Reply" }), `${MOD_ENTER}Hello${MOD_ENTER}`);
  await waitFor(() => expect(requests("send")).toHaveLength(1));
  expect(requests("dispatch_fix")).toEqual([]);
  await user.type(screen.getByRole("textbox", { name: "Reply" }), "A draft");
  await user.click(screen.getByText("Fix it"));
  await user.keyboard(MOD_ENTER);
  expect(requests("dispatch_fix")).toEqual([{ keys: ["a"] }]);
  expect(requests("send")).toHaveLength(1);
});

test("the fold shows what will be sent, as text, and leaves the fix out of the batch", async () => {
  const { user, requests } = open({
    preview_dispatch: () => preview({ prompt: "<b>All</b> of it", images: ["shot.png"] }),
    exclude_from_batch: () => null,
  });
  await user.click(await button("Unfold"));
  expect((await screen.findByRole("region", { name: "What is sent" })).textContent).toMatch(
    /acme\/app.*<b>All<\/b> of it.*shot\.png/,
  );
  await user.click(await button("Copy task"));
  expect(await navigator.clipboard.readText()).toBe("The task alone");
  await user.click(screen.getByRole("checkbox", { name: "Exclude from batch" }));
  expect(requests("exclude_from_batch")).toEqual([{ key: "a", excluded: true }]);
  expect(requests("dispatch_fix")).toEqual([]);
});

test("a refusal stays on the row, where the missing clone can be given and the dispatch tried again", async () => {
  const { user, requests, change } = open({
    dispatch_fix: () => Promise.reject(problem("not_set_up")),
    preview_dispatch: () => preview({ repos: [], hindrance: problem("not_set_up") }),
    settings: () => [setting("clones", "acme/site=/code/site")],
    change_settings: () => [],
  });
  await user.click(await button("Dispatch fix"));
  expect((await screen.findByRole("alert")).closest("li")?.dataset.key).toBe("a");
  await user.type(await screen.findByRole("textbox", { name: "Folder of the clone" }), "/code/my app{Enter}");
  expect(requests("change_settings")).toEqual([
    { values: { clones: "acme/site=/code/site\nacme/app=/code/my app" } },
  ]);
  await change({ dispatch_fix: () => session(1) });
  await user.click(await button("Try again"));
  expect(screen.queryByRole("alert")).toBeNull();
  expect(requests("dispatch_fix")).toHaveLength(2);
});

test("with no agent the row copies the task, and no key dispatches", async () => {
  const { user, requests } = open({ overview: () => overview(), ...withRow({ action: "copy_task" }) });
  await user.click(await button("Copy task"));
  await screen.findByText("Copied");
  expect(await navigator.clipboard.readText()).toBe("The task alone");
  await user.keyboard(MOD_ENTER);
  expect(requests("dispatch_fix")).toEqual([]);
});

test("Try again resumes the row's session, and Answer opens it", async () => {
  const { user, requests, change } = open({
    ...withRow({ action: "try_again", fix: fix("a", { session: 4, state: "failed" }) }),
    resume_session: () => null,
  });
  await user.click(await button("Try again"));
  expect(requests("resume_session")).toEqual([{ id: 4 }]);
  await change(withRow({ action: "answer", fix: fix("a", { session: 4, state: "waiting", card: 9 }) }));
  await user.click(await button("Answer"));
  await screen.findByRole("region", { name: "Transcript" });
  expect(requests("transcript")[0]).toEqual({ id: 4, since: 0 });
});

test("a batch is one call, also with the crew off, and can be read first", async () => {
  const batches = [
    { repo: "acme/app", keys: ["a", "b"] },
    { repo: "acme/site", keys: ["c", "d", "e"] },
  ];
  const { user, requests } = open({
    overview: () => ({ ...withAgent(), agents: overview().agents }),
    board: () => board([row("a")], { batches }),
  });
  await user.click(await button("What is sent for acme/site"));
  await screen.findByText("The first prompt");
  expect(requests("preview_dispatch")).toEqual([{ keys: ["c", "d", "e"] }]);
  await user.click(await button("Close"));
  await user.click(await button("Dispatch all fixes (3) · acme/site"));
  expect(requests("dispatch_fix")).toEqual([{ keys: ["c", "d", "e"] }]);
});

test.each([
  [["acme/app", "acme/site"], "acme/site"],
  [["acme/app"], "acme/app"],
])("Start among the clones %j works on %s, and opens the chat", async (repos, repo) => {
  const { user, requests } = open(
    {
      show: ({ key }) => detail(key),
      preview_dispatch: (request) => preview({ repo: request.repo ?? null, repos }),
    },
    "a",
  );
  await user.click(await button("Start"));
  await screen.findByText("The first prompt");
  if (repos.length > 1) {
    await user.click(await button("Start session"));
    await user.selectOptions(screen.getByRole("combobox", { name: "Repository" }), repo);
  }
  await screen.findByText(`What is sent, to work on ${repo}`);
  await user.click(await button("Start session"));
  await screen.findByRole("main", { name: "Sessions" });
  expect(requests("dispatch_fix")).toEqual([{ keys: ["a"], repo }]);
});

test("Fixes in flight keeps a batch together, says why PRs are not read, and dismisses", async () => {
  const fixes = [
    fix("a", { pull_request: pull({ checks: "passing" }) }),
    fix("b", { number: 2, line: "Queued" }),
  ];
  const { user, requests } = open({
    overview: () => withAgent({ pulls_problem: problem("logged_out") }),
    board: () => board([], { fixes: [session(7, { fixes })] }),
    dismiss_session: () => null,
  });
  await user.click(await button(/^Fixes in flight/));
  expect(screen.getByRole("alert").textContent).toMatch(/out of date\. Cause of logged_out/);
  expect(screen.getByRole("listitem", { name: "Session 7" }).textContent).toMatch(
    /Fix of aPR #12OpenChecks pass.*Fix of bQueued/,
  );
  await user.click(await button("Dismiss"));
  expect(requests("dismiss_session")).toEqual([{ id: 7 }]);
});

test("a mention that Auto skipped shows its reason, and the keys reach it", async () => {
  const skips = [{ key: "s", summary: "Please fix", reason: "The daily cap is reached", waits: true }];
  const { user } = open({ board: () => board([row("a")], { skips }) });
  await screen.findByText("The daily cap is reached");
  await user.keyboard("j{Enter}");
  expect((await screen.findByRole("complementary", { name: "Detail" })).dataset.detail).toBe("s");
});

test("a merged fix names who waits on it, and can be re-analyzed with no draft", async () => {
  const merged = fix("a", { state: "idle", line: "Fix merged", pull_request: pull({ state: "merged" }) });
  const waiting = [{ user: "U5", user_name: "Mira", key: "b", channel_label: "#bugs", since: AT }];
  const { user, requests } = open(
    { show: ({ key }) => detail(key, { fix: merged, waiting }), reanalyze: () => [] },
    "a",
  );
  const shown = within(await screen.findByRole("region", { name: "Fix" }));
  expect(shown.getByText("Mira")).toBe(screen.getByText("Mira"));
  await user.click(shown.getByRole("button", { name: "Re-analyze this" }));
  await waitFor(() => expect(requests("reanalyze")).toEqual([{ keys: ["a"] }]));
});
