import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { WatchPreview } from "../../api/generated";
import { coverage, overview, problem } from "../../testing/examples";
import { held, judged, preview, watch } from "../../testing/reports";
import { button, type Core, openWindow } from "../../testing/window";
import { cronOf, read } from "./config";

async function edit(config: object, answers: Core = {}) {
  const plans = watch("plans", { text: JSON.stringify({ name: "plans", ...config }) });
  const window = openWindow({
    overview: () => overview({ coverage: [coverage("support"), coverage("ideas")] }),
    watches: () => [plans],
    reports: () => [],
    preview_watch: () => preview([judged("a"), judged("b")], [judged("c", { reason: "Excluded by laughs" })]),
    save_watch: () => ({ ...plans, not_carried_over: [], warnings: [] }),
    ...answers,
  });
  await screen.findByRole("main", { name: "Board" });
  await window.user.keyboard("gr");
  await window.user.click(await button("Edit"));
  const sent = (name: string) =>
    (window.requests(name) as { source: { text: string } }[]).map(({ source }) => JSON.parse(source.text));
  return { ...window, sent };
}

const counts = async () => (await screen.findByRole("status", { name: "Preview counts" })).textContent;
const pause = () => new Promise((wake) => setTimeout(wake, 350));

test("the form keeps what it does not show, also across tabs", async () => {
  const both = { id: "both", type: "and", matchers: [{ id: "m", type: "mention", userId: "U1" }] };
  const ana = { id: "ana", role: "engineer" };
  const words = { id: "w", type: "text", terms: ["will "], caseInsensitive: false };
  const { user, requests, sent } = await edit({
    keepRuns: 5,
    channels: [{ id: "#help", users: [ana], alsoChannels: ["#more"] }],
    globalMatchers: [both, words],
  });
  await user.type(screen.getByLabelText("People in #help"), ", ben");
  await user.type(screen.getByLabelText("Words"), ", rolled back");
  await user.click(within(screen.getByRole("group", { name: "Run days" })).getByLabelText("Monday"));
  await user.click(await button("Board"));
  await user.click(await button("Reports"));
  await user.click(await button("Save"));
  await button("Run now");
  expect(requests("save_watch")).toMatchObject([{ replaces: "plans" }]);
  expect(sent("save_watch")).toEqual([
    {
      name: "plans",
      keepRuns: 5,
      channels: [{ id: "#help", users: [ana, { id: "ben" }], alsoChannels: ["#more"] }],
      globalMatchers: [both, { ...words, terms: ["will ", "rolled back"] }],
      schedule: "0 16 * * 1",
    },
  ]);
});

test("the preview asks one thing at a time, drops stale answers and outlasts an error", async () => {
  const { user, sent, change } = await edit({});
  expect(await counts()).toContain("2 hits");
  expect(screen.getByRole("list", { name: "Hits" }).textContent).toMatch(/Message b.*Message a/);

  const slow = held<WatchPreview>();
  await change({ preview_watch: () => slow.answer });
  await user.type(screen.getByLabelText("Name"), "1");
  await waitFor(() => expect(sent("preview_watch")).toHaveLength(2));
  for (const key of ["2", "3"]) await user.keyboard(key).then(pause);
  expect(sent("preview_watch")).toHaveLength(2);

  await change({ preview_watch: () => Promise.reject(problem("bad_request")) });
  slow.release(preview([]));
  await screen.findByRole("alert");
  expect(sent("preview_watch").map(({ name }) => name)).toEqual(["plans", "plans1", "plans123"]);
  expect(await counts()).toContain("2 hits");
  await user.click(await button("Ignored"));
  await user.click(await button(/Excluded by laughs/));
  await screen.findByRole("complementary", { name: "Detail" });
});

test("broken JSON stays as typed, and is discarded only after asking", async () => {
  const { user } = await edit({ channels: [null, 4], globalMatchers: [null, { type: "exclude" }], onHit: 1 });
  await user.click(await button("JSON"));
  await user.type(screen.getByLabelText("The watch as JSON"), "oops");
  expect(await button("Form")).toHaveProperty("disabled", true);
  await user.click(await button("Cancel"));
  await user.click(await button("Discard"));
  await button("Run now");
});

test("comments and last commas are read, and left alone inside a text", () => {
  expect(read('{ // why\n "a": "https://x, ]", /* b */ "c": [1,], }')).toEqual({ a: "https://x, ]", c: [1] });
});

test.each([
  [{ kind: "workdays", time: "17:30" }, "30 17 * * 1-5"],
  [{ kind: "weekdays", time: "9:00", weekdays: ["monday", "Fri"] }, "0 9 * * 1,5"],
  [{ kind: "hourly" }, undefined],
])("the schedule %j is %s", (schedule, cron) => expect(cronOf(schedule)).toBe(cron));
