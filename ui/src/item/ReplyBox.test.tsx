import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Sent } from "../api/generated";
import { detail, post, problem } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const sent: Sent = { outcome: "sent", ts: "200.000000", permalink: null };
const MOD_ENTER = "{Control>}{Enter}{/Control}";

async function openReply(core: Core = {}) {
  const window = openWindow(core, { type: "item", key: "a" });
  const box = await screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Reply" });
  await window.user.click(box);
  return { ...window, box };
}

test("letters are inert while typing, and Enter alone sends nothing", async () => {
  const { user, box, requests } = await openReply();
  await user.keyboard("e#hz?gl{Enter}");
  expect(box.value).toBe("e#hz?gl\n");
  expect([...requests("act"), ...requests("send")]).toEqual([]);
});

test("a draft is saved as it is typed, and a refresh leaves it alone", async () => {
  const { user, box, requests, change } = await openReply();
  await user.keyboard("mine");
  await waitFor(() => expect(requests("save_draft").at(-1)).toEqual({ key: "a", text: "mine" }));
  await change({ show: () => detail("a", { draft: "older", replies: [post("101.000000", "Any news?")] }) });
  await screen.findByText("Any news?");
  expect(box.value).toBe("mine");
});

test("a draft that could not be saved says so, and outlives its box", async () => {
  const { user } = await openReply({ save_draft: () => Promise.reject(problem("disk")) });
  await user.keyboard("mine");
  await screen.findByText(/Cause of disk/);
  await user.keyboard("{Escape}r");
  expect((await screen.findByRole<HTMLTextAreaElement>("textbox", { name: "Reply" })).value).toBe("mine");
});

test("clicks and keys while a send is under way send once", async () => {
  let answer = (_: Sent) => {};
  const { user, box, requests } = await openReply({
    send: () => new Promise((resolve) => (answer = resolve)),
  });
  await user.keyboard("On it");
  const send = await button("Send to thread");
  fireEvent.click(send);
  fireEvent.click(send);
  await user.keyboard(MOD_ENTER);
  answer(sent);
  await waitFor(() => expect(box.value).toBe(""));
  expect(requests("send")).toEqual([{ key: "a", text: "On it", seen_until: "100.000000" }]);
});

test("Mod+Enter sends only from inside the reply box", async () => {
  const { user, box, requests } = await openReply({ send: () => sent });
  await user.keyboard("On it");
  box.blur();
  await user.keyboard(MOD_ENTER);
  await user.click(box);
  await user.keyboard(` now${MOD_ENTER}`);
  await waitFor(() => expect(requests("send")).toMatchObject([{ text: "On it now" }]));
});

test("unseen replies are shown, and only a second send names them as seen", async () => {
  const { user, box, requests, change } = await openReply({
    show: () => detail("a", { replies: [post("999.000000", "First")] }),
    send: () => ({ outcome: "unseen_replies", replies: [post("1000.000000", "Fixed it myself")] }),
  });
  await user.keyboard(`On it${MOD_ENTER}`);
  await screen.findByText("Fixed it myself");
  await screen.findByText("Not sent yet.");
  expect(box.value).toBe("On it");
  await change({ send: () => sent });
  await user.keyboard(MOD_ENTER);
  await waitFor(() =>
    expect(requests("send")).toMatchObject([{ seen_until: "999.000000" }, { seen_until: "1000.000000" }]),
  );
});

test("a reply that is held back after its detail was closed is not taken for sent", async () => {
  let answer = (_: Sent) => {};
  const { user } = await openReply({ send: () => new Promise((resolve) => (answer = resolve)) });
  await user.keyboard(`On it${MOD_ENTER}{Escape}`);
  answer({ outcome: "unseen_replies", replies: [post("101.000000", "Never mind")] });
  expect((await screen.findByText(/Your reply in #support/)).textContent).toContain("Nothing was sent");
});

test("an unknown outcome offers a look at the thread instead of another send", async () => {
  const last_send = {
    state: "unknown",
    ts: null,
    at: "2026-03-02T09:00:00Z",
    permalink: null,
    problem: null,
  } as const;
  const { user, requests } = await openReply({
    show: () => detail("a", { draft: "On it", last_send }),
    refresh_thread: () => detail("a"),
  });
  await user.keyboard(MOD_ENTER);
  await user.click(await button("Check the thread"));
  expect(requests("send")).toEqual([]);
  expect(requests("refresh_thread")).toEqual([{ key: "a" }]);
});

test("where nothing can be sent, Copy and the reason stand in Send's place", async () => {
  const { user } = await openReply({
    show: () => detail("a", { draft: "On it", cannot_send: problem("signed_out") }),
  });
  expect(screen.queryByRole("button", { name: "Send to thread" })).toBeNull();
  screen.getByText(/Cause of signed_out/);
  await user.click(await button("Copy"));
  expect(await navigator.clipboard.readText()).toBe("On it");
});

test("after a send, a letter is a command again and begins no draft", async () => {
  const { user, box } = await openReply({ send: () => sent });
  await user.keyboard(`mine${MOD_ENTER}`);
  await waitFor(() => expect(box.value).toBe(""));
  await user.keyboard("j");
  expect(document.querySelector("aside")?.dataset.detail).toBe("b");
});

test("a long reply says that it will be split, and one over 16,000 characters is held", async () => {
  const { user } = await openReply();
  const send = (await button("Send to thread")) as HTMLButtonElement;
  await user.paste("x".repeat(4000));
  expect(screen.queryByText(/several messages/)).toBeNull();
  await user.paste("x".repeat(12_000));
  screen.getByText(/^16,000 of 16,000 characters.*several messages/);
  expect(send.disabled).toBe(false);
  await user.paste("x");
  screen.getByText("1 character too long");
  expect(send.disabled).toBe(true);
});
