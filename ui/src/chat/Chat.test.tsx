import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Exchange } from "../api/generated";
import { crewed, exchange, problem } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const conversation = () => screen.findByRole("log", { name: "Conversation" });

async function openChat(past: Exchange[] = [], core: Core = {}) {
  const window = openWindow({
    overview: () => crewed(),
    chat: () => [...past],
    say: ({ question, key }) => {
      const asked = exchange(9, question || "Why?", "", { state: "queued", keys: key ? [key] : [] });
      past.push(asked);
      return asked;
    },
    ...core,
  });
  const bar = await screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Ask the lead" });
  return { ...window, bar };
}

test("an answer grows with each change, tells what the Lead is doing, and can be stopped", async () => {
  const { user, bar, requests, change } = await openChat([], { stop_run: () => null });
  await user.keyboard("c");
  await waitFor(() => expect(document.activeElement).toBe(bar));
  await user.keyboard("Any{Shift>}{Enter}{/Shift}fires?{Enter}");
  await screen.findByText("Waiting for the Lead");
  expect(requests("say")).toEqual([{ question: "Any\nfires?", key: null }]);
  expect(bar.value).toBe("");
  await change({
    chat: () => [exchange(9, "Any fires?", "Two of", { state: "running", doing: "Searching" })],
  });
  await screen.findByText("Two of");
  screen.getByText("Searching");
  await user.click(await button("Stop"));
  expect(requests("stop_run")).toEqual([{ id: 9 }]);
});

test("the Enter that ends an IME composition sends nothing, nor does an overlong question", async () => {
  const { user, bar, requests } = await openChat();
  await user.type(bar, "にほん");
  fireEvent.keyDown(bar, { key: "Enter", isComposing: true });
  fireEvent.keyDown(bar, { key: "Enter", keyCode: 229 });
  await user.paste("x".repeat(4000));
  await user.keyboard("{Enter}");
  screen.getByText("3 characters too long");
  expect(requests("say")).toEqual([]);
});

test("only an item is a link, and it opens its detail", async () => {
  const text = "<img src=x> [here](https://evil.example) https://evil.example ";
  const past = exchange(1, "What first?", text);
  past.answer.push({ type: "item", key: "b", summary: "Export hangs" });
  const { user } = await openChat([past]);
  await user.click(await button("Show the conversation"));
  const log = await conversation();
  expect(log.textContent).toContain(text);
  await user.click(within(log).getByRole("link"));
  expect(document.querySelector("aside")?.dataset.detail).toBe("b");
});

test("a quick question is asked with one click, and Esc folds the conversation", async () => {
  const { user, requests } = await openChat();
  await user.dblClick(await button("What needs me first?"));
  await conversation();
  expect(requests("say")).toEqual([{ question: "What needs me first?", key: null }]);
  await user.keyboard("{Escape}");
  expect(screen.queryByRole("log")).toBeNull();
});

test("Why? asks about its row once, and leaves what is typed in the bar", async () => {
  const { user, bar, requests } = await openChat();
  await user.type(bar, "half a thought");
  await user.click(await button("Why?"));
  await screen.findByText("Waiting for the Lead");
  await user.click(await button("Why?"));
  expect(requests("say")).toEqual([{ question: "", key: "a" }]);
  expect(bar.value).toBe("half a thought");
});

test("a failed answer stands in place, and Try again asks the same", async () => {
  const failed = exchange(1, "What first?", "", { state: "failed", problem: problem("model_failed") });
  const { user, requests } = await openChat([failed]);
  await user.click(await button("Show the conversation"));
  await within(await conversation()).findByText(/Cause of model_failed/);
  await user.click(await button("Try again"));
  expect(requests("say")).toEqual([{ question: "What first?", key: null }]);
});

test("a question that the core refuses stays in the bar", async () => {
  const { user, bar } = await openChat([], { say: () => Promise.reject(problem("out_of_budget")) });
  await user.type(bar, "Any fires?{Enter}");
  await screen.findByText(/Cause of out_of_budget/);
  expect(bar.value).toBe("Any fires?");
});

test("with the crew off, past chat is read and cleared, but not continued", async () => {
  let past = [exchange(1, "What first?", "The export", { state: "stopped" })];
  const { user } = openWindow({
    overview: () => crewed({ state: "off" }),
    chat: () => past,
    clear_chat: () => {
      past = [];
      return null;
    },
  });
  await user.click(await button("Show the conversation"));
  screen.getByText("The export");
  expect(screen.queryByRole("textbox")).toBeNull();
  expect(screen.queryByRole("button", { name: "Try again" })).toBeNull();
  await user.click(await button("Clear"));
  await user.click(within(screen.getByRole("dialog")).getByRole("button", { name: "Clear" }));
  await waitFor(() => expect(screen.queryByRole("region", { name: "Chat with the Lead" })).toBeNull());
});
