import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { board, detail, row } from "../testing/examples";
import { openWindow } from "../testing/window";

test("a snooze can last until the next reply, and a timed one says that a reply ends it", async () => {
  const { user, requests } = openWindow();
  await screen.findByText("Summary of a");
  await user.keyboard("h");
  expect(screen.getByRole("dialog").textContent).toContain("also ends a timed snooze");
  await user.click(screen.getByText("Until the next reply"));
  await screen.findByText("Snoozed until the next reply");
  await user.keyboard("h");
  await user.click(screen.getByText("For an hour"));
  expect(requests("act")).toEqual([
    { keys: ["a"], action: { kind: "snooze", until: null } },
    { keys: ["b"], action: { kind: "snooze", until: expect.stringMatching(/^2\d{3}-/) } },
  ]);
});

test("a row says when its answer is due, until that has passed", async () => {
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
  const rows = [
    row("a", { reason: "No reply yet", due_at: inHours(2) }),
    row("b", { reason: "No reply yet, overdue", due_at: inHours(-2), overdue: true }),
  ];
  openWindow({ board: () => board(rows) });
  await screen.findByText(/^No reply yet · due .*\d/);
  screen.getByText("No reply yet, overdue");
});

test("posts in a row open together, with the reply that settles them marked in whichever thread", async () => {
  const answer = { ...detail("answer").message, ts: "9.000000" };
  const { user } = openWindow({
    board: () => board([row("a", { members: ["a", "m"], posts: 2 })]),
    show: ({ key }) => ({
      ...detail(key),
      ...(key === "a" ? { resolved_by: answer.ts } : { replies: [answer] }),
    }),
  });
  await screen.findByText("2 posts");
  await user.click(screen.getByText("Summary of a"));
  const rest = within(await screen.findByRole("region", { name: "Also in this row" }));
  await rest.findByText("Message of m");
  const marked = rest.getByText("Message of answer").closest("article");
  expect(marked?.getAttribute("data-marked")).toBe("Looks resolved here");
});

test("the reply that makes a thread look resolved is marked", async () => {
  const replies = ["1", "2"].map((ts) => ({ ...detail(`reply ${ts}`).message, ts }));
  const { user } = openWindow({ show: ({ key }) => ({ ...detail(key), replies, resolved_by: "2" }) });
  await user.click(await screen.findByText("Summary of a"));
  const mark = await screen.findByText("Looks resolved here");
  expect(mark.closest("article")?.textContent).toContain("Message of reply 2");
});
