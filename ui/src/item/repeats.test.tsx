import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { EarlierAnswer, Snippet } from "../api/generated";
import { detail, problem } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const AT = "2026-01-05T09:00:00Z";
const answer: EarlierAnswer = {
  key: "old",
  channel_label: "#help",
  summary: "How do I rotate it?",
  answered_by: "Ben",
  answered_at: AT,
  gist: "Run certs rotate.",
  is_settled: true,
  permalink: "https://acme.slack.com/archives/C1/p1",
};
const regrouped: Core = {
  split: ({ keys }) => ({ keys, cluster: null }),
  merge: ({ keys }) => ({ keys, cluster: 1 }),
};
const ledger: Core = {
  items: () => ({ items: ["a", "b", "c"].map((key) => detail(key)), next: null }),
  counts: () => ({ total: 3, open: 3, resolved: 0, noise: 0 }),
};

async function openDetail(core: Core) {
  const window = openWindow(core, { type: "item", key: "a" });
  return { ...window, box: await screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Reply" }) };
}

function withSnippets(...first: Snippet[]): Core {
  let saved = first;
  const named = (name: string) =>
    saved.find((it) => it.name === name) ?? Promise.reject(problem("not_found"));
  return {
    snippets: () => saved,
    snippet: ({ name }) => named(name),
    save_snippet({ name, text, replaces }) {
      saved = [...saved.filter((it) => it.name !== replaces), { name, text }];
      return { name, text };
    },
    delete_snippet({ name }) {
      const gone = named(name);
      saved = saved.filter((it) => it !== gone);
      return gone;
    },
  };
}

test("one key adds the earlier answer's link to the draft, once, and sends nothing", async () => {
  const { user, box, requests } = await openDetail({
    show: () => detail("a", { earlier_answer: answer, draft: "See" }),
  });
  await screen.findByText(answer.gist);
  await user.keyboard("f");
  expect(box.value).toBe(`See ${answer.permalink}`);
  await waitFor(() => expect(document.activeElement).toBe(box));
  await user.click(await button("Put the link in the reply"));
  expect(box.value).toBe(`See ${answer.permalink}`);
  expect(requests("send")).toEqual([]);
});

test("a snippet is found and put at the caret by keyboard alone", async () => {
  const { user, box, requests } = await openDetail(
    withSnippets({ name: "fixed", text: "It is fixed." }, { name: "logs", text: "Send the logs." }),
  );
  await user.keyboard("rHi. Bye{ArrowLeft>3/}{Control>};{/Control}");
  await screen.findByText("Send the logs.");
  await user.keyboard("log{Enter}");
  await waitFor(() => expect(box.value).toBe("Hi. Send the logs. Bye"));
  expect(requests("snippet")).toEqual([{ name: "logs", key: "a" }]);
  expect(requests("send")).toEqual([]);
});

test("a reply is saved as a snippet, which is edited, deleted and brought back", async () => {
  const { user, requests } = await openDetail({
    ...withSnippets(),
    show: () => detail("a", { draft: "On it." }),
  });
  await user.keyboard(";");
  await user.click(await button("Save the reply as a snippet"));
  await user.keyboard("ack{Enter}");
  await user.click(await button("Edit"));
  await user.keyboard("2{Enter}");
  await user.click(await button("Delete"));
  await screen.findByText("No snippets yet.");
  await user.click(await button("Undo the deletion"));
  await screen.findByRole("option", { name: /ack2/ });
  expect(requests("save_snippet")).toEqual([
    { name: "ack", text: "On it." },
    { name: "ack2", text: "On it.", replaces: "ack" },
    { name: "ack2", text: "On it." },
  ]);
});

test("the detail lists who waits, and splits out a repeat or its own item", async () => {
  const waiting = [{ user: "U2", user_name: "Cy", key: "b", channel_label: "#ops", since: AT }];
  const { user, requests } = await openDetail({
    ...regrouped,
    show: () => detail("a", { cluster: 1, repeats: [detail("b")], waiting }),
  });
  expect(screen.getByRole("region", { name: "Waiting" }).textContent).toMatch(/Cy#ops · since/);
  await user.click(within(screen.getByRole("region", { name: "Repeats" })).getByLabelText("Split out"));
  await user.keyboard("{Shift>}M{/Shift}");
  await waitFor(() => expect(requests("split")).toEqual([{ keys: ["b"] }, { keys: ["a"] }]));
});

test("the detail merges its item with one that is picked", async () => {
  const { user, requests } = await openDetail({ ...regrouped, ...ledger });
  await user.keyboard("m");
  await screen.findByRole("option", { name: /Summary of c/ });
  await user.keyboard("{ArrowDown}{Enter}");
  await screen.findByText("2 items merged into one cluster");
  expect(requests("merge")).toEqual([{ keys: ["a", "c"] }]);
});

test("a selection is merged, and stays selected if that is refused", async () => {
  const { user, requests } = openWindow({ merge: () => Promise.reject(problem("bad_request")) });
  await screen.findByText("Summary of b");
  await user.keyboard("xjx");
  await user.click(await button("Merge"));
  await screen.findByText(/Cause of bad_request/);
  expect(requests("merge")).toEqual([{ keys: ["a", "b"] }]);
  screen.getByText("2 selected");
});

test("a search that the core does not understand says why, with nothing to try again", async () => {
  const { user } = openWindow({ ...ledger, items: () => Promise.reject(problem("bad_request")) });
  await screen.findByText("Summary of b");
  await user.keyboard("/");
  await user.type(await screen.findByPlaceholderText(/from: in: is:/), "is:nonsense");
  await button("Clear the search and filters");
  screen.getByText(/Cause of bad_request/);
  expect(screen.queryByRole("button", { name: "Try again" })).toBeNull();
});
