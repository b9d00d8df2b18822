import { QueryClientProvider } from "@tanstack/react-query";
import { act, fireEvent, renderHook, screen, waitFor, within } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Asks } from "../../api/generated";
import { cache } from "../../api/queries";
import { openChat } from "../../testing/chat";
import { problem } from "../../testing/examples";
import { card, permission, words } from "../../testing/sessions";
import { button } from "../../testing/window";
import { SETTLES_IN_MS, useAnswering } from "./useAnswering";

async function armed(name: string) {
  const shown = await screen.findByRole("region", { name });
  await waitFor(() => expect(shown.dataset.armed).toBe("true"));
  return within(shown);
}

const choices = (...labels: string[]) => labels.map((label) => ({ label, description: `About ${label}` }));
const questions: Asks = {
  type: "questions",
  questions: [
    { text: "Which format?", choices: choices("CSV", "JSON"), takes_several: false },
    { text: "Which systems?", choices: choices("Linux", "macOS"), takes_several: true },
  ],
};

test("a permission shows what cannot be seen, its level in words, and can remember its host", async () => {
  const asks = permission("curl docs.rs\u202e\u200b\r\u00a0\u{e0041}\n\tls", {
    network: "any",
    hosts: ["docs.rs"],
  });
  const { user, requests } = await openChat([card(5, asks)]);
  const shown = await armed("Permission");
  expect(document.querySelector("[data-subject]")?.textContent).toBe(
    "curl docs.rsU+202EU+200BU+000DU+00A0U+E0041\n\tls",
  );
  shown.getByText("Red · high risk");
  shown.getByText("It runs a program.");
  await user.click(shown.getByRole("checkbox", { name: "Remember this host for the session" }));
  await user.dblClick(await button("Allow"));
  expect(requests("answer_card")).toEqual([
    { card: 5, answer: { type: "allow", remember_hosts: true, mode: null } },
  ]);
});

test("a denial carries its reason, and one that fails stays to be given again", async () => {
  const { user, requests } = await openChat([card(5, permission("rm -r ."))], {
    core: { answer_card: () => Promise.reject(problem("busy")) },
  });
  const shown = await armed("Permission");
  expect(shown.queryByRole("checkbox")).toBeNull();
  await user.type(shown.getByRole("textbox", { name: "Reason to deny" }), "Too much{Enter}");
  await shown.findByRole("alert");
  await user.click(await button("Deny"));
  expect(requests("answer_card")).toEqual(
    Array(2).fill({ card: 5, answer: { type: "deny", reason: "Too much" } }),
  );
});

test("every question needs an answer, and own words replace a single choice", async () => {
  const { user, requests } = await openChat([card(5, questions)]);
  const shown = await armed("Question");
  const [format, systems] = shown.getAllByRole("textbox", { name: "Your own words" }) as [
    HTMLElement,
    HTMLElement,
  ];
  await user.click(shown.getByRole("radio", { name: "CSV" }));
  await user.type(format, "Parquet{Enter}");
  expect(await button("Send answer")).toHaveProperty("disabled", true);
  await user.click(shown.getByRole("checkbox", { name: "Linux" }));
  await user.click(shown.getByRole("checkbox", { name: "macOS" }));
  await user.type(systems, "BSD");
  await user.click(await button("Send answer"));
  expect(requests("answer_card")).toEqual([
    { card: 5, answer: { type: "choose", answers: [["Parquet"], ["Linux", "macOS", "BSD"]] } },
  ]);
});

test.each([
  ["Approve and ask each time", "ask"],
  ["Approve and edit freely", "edit"],
])("%s goes on in that mode", async (name, mode) => {
  const { user, requests } = await openChat([card(5, { type: "plan", text: "Split it" })]);
  await armed("Plan");
  await user.click(await button(name));
  expect(requests("answer_card")).toEqual([
    { card: 5, answer: { type: "allow", remember_hosts: false, mode } },
  ]);
});

test("a closed card says how it ended, and offers nothing", async () => {
  const { view } = await openChat([
    card(1, questions, { state: "allowed", outcome: "CSV" }),
    card(2, permission("ls"), { state: "denied", outcome: "Not now" }),
    card(3, permission("ls"), { state: "expired" }),
    card(4, { type: "plan", text: "Split it" }, { state: "cancelled" }),
  ]);
  await screen.findByText("Not now");
  expect(view.textContent).toMatch(/Answered.*CSV.*Denied.*no answer in two hours.*Cancelled/s);
  expect(view.querySelector("button, input")).toBeNull();
});

test("a card that arrives leaves the keys with the composer", async () => {
  const { user, grow, requests } = await openChat([]);
  const box = screen.getByRole("textbox", { name: "Message to the agent" });
  await user.type(box, "Wait");
  await grow(card(5, permission("rm -r .")));
  await armed("Permission");
  await user.keyboard(" {Enter}{Control>}{Enter}{/Control}");
  expect(document.activeElement).toBe(box);
  expect(requests("answer_card")).toEqual([]);
});

test("a held key and the rest of a double click answer nothing", async () => {
  const { requests } = await openChat([card(5, permission("rm -r ."))]);
  await armed("Permission");
  const allow = await button("Allow");
  expect(fireEvent.keyDown(allow, { key: "Enter", repeat: true })).toBe(false);
  await act(async () => fireEvent.click(allow, { detail: 2 }));
  expect(requests("answer_card")).toEqual([]);
});

test("a card takes no answer until it has stood still, also after it has moved", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { result, rerender } = renderHook((arrangement) => useAnswering(5, true, arrangement), {
    initialProps: "alone",
    wrapper: ({ children }) => <QueryClientProvider client={cache}>{children}</QueryClientProvider>,
  });
  for (const arrangement of ["alone", "with another", "alone"]) {
    rerender(arrangement);
    act(() => void vi.advanceTimersByTime(SETTLES_IN_MS - 1));
    act(() => result.current.give({ type: "allow", remember_hosts: false, mode: null }));
    expect(cache.getMutationCache().getAll()).toEqual([]);
    act(() => void vi.advanceTimersByTime(1));
    expect(result.current.isArmed).toBe(true);
  }
});

test("a notification lands on its card, far from the end, with no button under the keys", async () => {
  const entries = Array.from({ length: 500 }, (_, id) =>
    id === 200 ? card(id, questions) : words(id, `Line ${id}`),
  );
  const { view, user, requests } = await openChat(entries, {
    target: { type: "card", session: 1, card: 200 },
  });
  await armed("Question");
  expect(document.activeElement).toBe(screen.getByRole("region", { name: "Question" }));
  const top = Number.parseFloat(document.activeElement?.closest("li")?.style.top ?? "");
  expect(view.scrollTop).toBe(top);
  await user.keyboard("{Enter} {Control>}{Enter}{/Control}");
  expect(requests("answer_card")).toEqual([]);
});

test("a notification that is ahead of the transcript lands once its card is there", async () => {
  const { grow } = await openChat([words(1, "Thinking")], { target: { type: "card", session: 1, card: 2 } });
  await grow(card(2, questions));
  await waitFor(() => expect(document.activeElement).toBe(screen.getByRole("region", { name: "Question" })));
});
