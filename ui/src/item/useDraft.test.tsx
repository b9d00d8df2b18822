import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Detail, Sent } from "../api/generated";
import { crewed, detail, post, run } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const sent: Sent = { outcome: "sent", ts: "200.000000", permalink: null };
const MOD_ENTER = "{Control>}{Enter}{/Control}";
const overtaken = { replies: [post("101.000000", "It got worse")], stale_replies: ["101.000000"] };
const leads = (draft: string): Partial<Detail> => ({
  draft,
  draft_by: "lead",
  draft_at: "2026-03-02T09:00:00Z",
});

/** The detail of one item, whose draft the ledger keeps as the core does. */
async function openDraft(first: Partial<Detail>, core: Core = {}) {
  let item = detail("a", first);
  const window = openWindow(
    {
      overview: () => crewed(),
      show: () => item,
      save_draft: ({ text }) => {
        item = { ...item, draft: text, draft_by: "owner" };
        return null;
      },
      send: () => {
        item = { ...item, draft: "", draft_by: null };
        return sent;
      },
      reanalyze: () => [run(1)],
      ...core,
    },
    { type: "item", key: "a" },
  );
  const box = await screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Reply" });
  return {
    ...window,
    box,
    stored: (text: string) => waitFor(() => expect(item.draft).toBe(text)),
    shows: (text: string) => waitFor(() => expect(box.value).toBe(text)),
    leadWrites(draft: string) {
      item = { ...item, ...leads(draft), stale_replies: [] };
      return window.change({});
    },
  };
}

test("the Lead's draft appears in the open box with its author, and so does a rewrite", async () => {
  const { user, box, shows, leadWrites, requests } = await openDraft({});
  await user.click(box);
  await leadWrites("First");
  await shows("First");
  expect(screen.getByText(/Draft by the Radar Lead/).textContent).toContain("10:00");
  await user.click(screen.getByText("Message of a"));
  await leadWrites("Second");
  await shows("Second");
  expect(requests("save_draft")).toEqual([]);
});

test("a reply that was sent, or a box that was emptied, hides no later draft", async () => {
  const { user, box, shows, stored, leadWrites } = await openDraft({});
  await user.type(box, `On it${MOD_ENTER}`);
  await shows("");
  await leadWrites("First");
  await shows("First");
  await user.clear(box);
  await stored("");
  await leadWrites("Second");
  await shows("Second");
});

test("the owner's words stay, and the Lead's draft stays on offer while they type on", async () => {
  const { user, box, stored, leadWrites } = await openDraft({});
  await user.type(box, "mine");
  await stored("mine");
  await leadWrites("Theirs");
  await screen.findByText("The Lead wrote a new draft.");
  await user.keyboard(" too");
  await stored("mine too");
  expect(box.value).toBe("mine too");
  await user.click(await button("Use the new draft"));
  await stored("Theirs");
  expect(box.value).toBe("Theirs");
  expect(screen.queryByText("The Lead wrote a new draft.")).toBeNull();
});

test.each(["pointer", "keyboard"])("a rewrite does not change the text under a Send by %s", async (by) => {
  const { user, box, leadWrites, requests } = await openDraft(leads("Read"));
  const send = await button("Send to thread");
  await (by === "pointer" ? user.hover(send) : user.click(box));
  await leadWrites("Unread");
  await screen.findByText("The Lead wrote a new draft.");
  await (by === "pointer" ? user.click(send) : user.keyboard(MOD_ENTER));
  await waitFor(() => expect(box.value).toBe(""));
  expect(requests("send")).toMatchObject([{ text: "Read" }]);
  expect(screen.queryByText("The Lead wrote a new draft.")).toBeNull();
});

test.each([
  ["Keep the one below", "Read"],
  ["Use the new draft", "Unread"],
])("after “%s”, the box and the ledger agree", async (choice, text) => {
  const { user, box, stored, shows, leadWrites } = await openDraft(leads("Read"));
  await user.click(box);
  await leadWrites("Unread");
  await user.click(await button(choice));
  await shows(text);
  await stored(text);
  expect(screen.queryByText("The Lead wrote a new draft.")).toBeNull();
});

test("replies after the Lead's draft are marked and counted, and Re-analyze this asks at once", async () => {
  const { user, requests } = await openDraft({ ...leads("Old"), ...overtaken });
  expect(screen.getByText("After the draft").closest("article")?.textContent).toContain("It got worse");
  screen.getByText("1 reply since this draft");
  await user.click(await button("Re-analyze this"));
  await waitFor(() => expect(requests("reanalyze")).toEqual([{ keys: ["a"] }]));
});

test("re-analyzing the owner's words asks first, and then lets the new draft in", async () => {
  const { user, box, shows, leadWrites, requests } = await openDraft({ ...leads("Old"), ...overtaken });
  await user.type(box, " and mine");
  await user.click(await button("Re-analyze this"));
  await screen.findByRole("dialog", { name: "Replace your draft?" });
  expect(requests("reanalyze")).toEqual([]);
  await user.click(await button("Re-analyze"));
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(box.value).toBe("Old and mine");
  await leadWrites("New");
  await shows("New");
});
