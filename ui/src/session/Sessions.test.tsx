import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { openChat } from "../testing/chat";
import { problem } from "../testing/examples";
import { entry, session, toolCall, withAgent, words } from "../testing/sessions";
import { button, openWindow } from "../testing/window";

const many = (n: number) => Array.from({ length: n }, (_, index) => words(index + 1, `Line ${index + 1}`));
const composer = () => screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Message to the agent" });

function setFocused(focused: boolean) {
  const spy = vi.spyOn(document, "hasFocus").mockReturnValue(focused);
  onTestFinished(() => spy.mockRestore());
  fireEvent(window, new Event(focused ? "focus" : "blur"));
}

test("the tab comes with an agent or a past session, and counts those that wait", async () => {
  const { change } = openWindow({ sessions: () => [] });
  await button("Ledger");
  expect(screen.queryByRole("button", { name: "Sessions" })).toBeNull();
  await change({ sessions: () => [session(1)] });
  await button("Sessions");
  await change({ overview: () => withAgent({ waiting: 2, unread: 5 }) });
  expect((await screen.findByTitle(/^2 waiting for you, 5 unread/)).dataset.count).toBe("2");
});

test("only what changed is fetched, and a changed entry keeps its place", async () => {
  const { view, grow, requests } = await openChat([words(1, "Look"), words(2, "Second")]);
  await screen.findByText("Second");
  await grow(words(1, "Looking closer"), words(3, "Third"));
  await screen.findByText("Third");
  expect(
    within(view)
      .getAllByRole("listitem")
      .map((it) => it.textContent),
  ).toEqual(["Looking closer", "Second", "Third"]);
  expect(requests("transcript").at(0)).toEqual({ id: 1, since: 0 });
  expect(requests("transcript").at(-1)).toEqual({ id: 1, since: 1 });
});

test("of 10,000 entries few are drawn, and the end is followed only while the owner is there", async () => {
  const { view, grow, user } = await openChat(many(10_000));
  const scrollTo = (top: number) => fireEvent.scroll(view, { target: { scrollTop: top } });
  const toEnd = () => scrollTo(view.scrollHeight - view.clientHeight);
  toEnd();
  await screen.findByText("Line 10000");
  expect(view.querySelectorAll("li").length).toBeLessThan(40);

  const before = view.scrollTop;
  await grow(words(10_001, "Followed"));
  await waitFor(() => expect(view.scrollTop).toBeGreaterThan(before));

  toEnd();
  scrollTo(4800);
  await screen.findByText("Line 101");
  const height = view.scrollHeight;
  await grow(words(10_002, "Not followed"));
  await waitFor(() => expect(view.scrollHeight).toBeGreaterThan(height));
  expect(view.scrollTop).toBe(4800);
  await user.click(await button("Latest"));
  expect(view.scrollTop).toBeGreaterThan(before);
});

test("the divider stands before what is unread, which is read only in a window that is in front", async () => {
  setFocused(false);
  const { requests } = await openChat(many(3), { readUntil: 1 });
  expect((await screen.findByText("New")).closest("li")?.textContent).toBe("NewLine 2");
  expect(requests("read_session")).toEqual([]);
  setFocused(true);
  await waitFor(() => expect(requests("read_session")).toEqual([{ id: 1, until: 3 }]));
  screen.getByText("New");
});

test("an agent's words stay text, and prompts and output are folded", async () => {
  const diffs = [{ path: "src/a.rs", old: "same\nold", new: "same\nnew" }];
  const { view, user } = await openChat([
    entry(1, { kind: "prompt", stage: "verdict", text: "The long prompt" }),
    words(2, "<img src=x> and\n```rust\nlet a = 1;\n```\nafter `b` **is** done"),
    entry(3, { kind: "tool", call: toolCall("src/a.rs", { name: "Edit", diffs, output: "It is edited" }) }),
  ]);
  await screen.findByText("<img src=x> and");
  expect(view.querySelector("img")).toBeNull();
  expect(screen.getByText("let a = 1;").tagName).toBe("PRE");
  expect(["b", "is"].map((it) => screen.getByText(it).tagName)).toEqual(["CODE", "STRONG"]);
  expect([...view.querySelectorAll("[data-sign]")].map((it) => it.textContent)).toEqual([
    " same",
    "-old",
    "+new",
  ]);
  expect(view.textContent).not.toMatch(/The long prompt|It is edited/);
  await user.click(await button(/^Prompt/));
  await user.click(await button(/^Edit/));
  expect(view.textContent).toMatch(/The long prompt.*It is edited/);
});

test("a message survives a switch of chats and a refusal, and Mod+Enter sends it", async () => {
  const { user, requests, change } = await openChat([], {
    core: { tell_session: () => Promise.reject(problem("busy")) },
  });
  await user.type(await composer(), "Try{Enter}again");
  await user.click(await button(/^Session 2/));
  await screen.findByRole("heading", { name: "Session 2" });
  expect((await composer()).value).toBe("");
  await user.click(await button(/^Session 1/));
  await screen.findByRole("heading", { name: "Session 1" });
  await user.type(await composer(), "{Control>}{Enter}{/Control}");
  await screen.findByText(/Cause of busy/);
  expect((await composer()).value).toBe("Try\nagain");
  await change({ tell_session: () => null });
  await user.click(await button("Send to the agent"));
  await waitFor(async () => expect((await composer()).value).toBe(""));
  expect(requests("tell_session")).toEqual(Array(2).fill({ id: 1, text: "Try\nagain" }));
});

test("the open chat stays when another one moves to the top", async () => {
  const { change } = await openChat([]);
  await change({ sessions: () => [session(3, { card: 9 }), session(1)] });
  await button(/^Session 3/);
  screen.getByRole("heading", { name: "Session 1" });
});

test("full access states its risk first, and each choice keeps the other two", async () => {
  const { user, requests } = await openChat([], { session: { model: "opus", effort: "high" } });
  await user.selectOptions(screen.getByRole("combobox", { name: "Mode" }), "Full access");
  expect((await screen.findByRole("dialog")).textContent).toMatch(/runs any command as you/);
  expect(requests("tune_session")).toEqual([]);
  await user.click(await button("Give full access"));
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  await user.clear(screen.getByRole("textbox", { name: "Model" }));
  await user.keyboard("{Enter}");
  expect(requests("tune_session")).toEqual([
    { id: 1, mode: "full", model: "opus", effort: "high" },
    { id: 1, mode: "ask", model: null, effort: "high" },
  ]);
});

test.each([
  ["working", "Stop", "stop_session"],
  ["interrupted", "Resume", "resume_session"],
  ["failed", "Try again", "resume_session"],
  ["idle", "Dismiss", "dismiss_session"],
] as const)("a session that is %s offers %s", async (state, name, call) => {
  const { user, requests } = await openChat([], { session: { state }, core: { [call]: () => null } });
  await user.dblClick(await button(name));
  expect(requests(call)).toEqual([{ id: 1 }]);
});

test("a chat tells its cost and its kept worktree, and copies the terminal's command", async () => {
  const { user } = await openChat([], {
    session: { cost_usd: 0.42, is_kept: true, worktree: "/trees/1", terminal_command: "claude --resume 7" },
  });
  expect(screen.getByRole("region", { name: "Session" }).textContent).toMatch(
    /about \$0\.42.*could be lost\. \/trees\/1/,
  );
  await user.click(await button(/^Copy the command/));
  expect(await navigator.clipboard.readText()).toBe("claude --resume 7");
});
