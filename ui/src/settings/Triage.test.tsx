import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { EncoderStatus, TriageStatus } from "../api/generated";
import { detail, problem, setting } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const status = (encoder: Partial<EncoderStatus> = {}): TriageStatus => ({
  agreement: { lessons: 140, lately: 100, agreed: 91 },
  strangers: [],
  muted_names: { "@B1": "Pager" },
  encoder: {
    state: "not_fetched",
    model: "english",
    repository: "acme/small",
    hub: "https://hub.test",
    bytes: 134e6,
    fetched_bytes: null,
    waiting: 0,
    problem: null,
    ...encoder,
  },
});
const settings = () => [
  setting("encoder", "auto"),
  setting("encoder_model", "english"),
  setting("muted_authors", ["@B1", "U7"]),
];
const core: Core = { settings, change_settings: settings, triage_status: () => status() };

async function openSettings(more: Core = {}) {
  const window = openWindow({ ...core, ...more });
  await screen.findByText("Summary of a");
  await window.user.keyboard("gs");
  return window;
}

test("the encoder is fetched only at a click, which is told the size and the place first", async () => {
  const { user, requests, change } = await openSettings({
    fetch_encoder: () => Promise.reject(problem("offline")),
  });
  await screen.findByText(/acme\/small, fetched once from hub.test/);
  await screen.findByText("Agreed with you on 91 of the last 100");
  expect(requests("fetch_encoder")).toEqual([]);

  await user.click(await button("Download 134 MB"));
  await screen.findByText(/Cause of offline/);
  await change({ triage_status: () => status({ state: "fetching", fetched_bytes: 50e6 }) });
  await screen.findByText("Downloading: 50 MB of 134 MB.");
});

test("unmuting one author keeps the others", async () => {
  const { user, requests } = await openSettings();
  await user.click(await button("Unmute Pager"));
  expect(requests("change_settings")).toEqual([{ values: { muted_authors: "U7" } }]);
});

test("muting from a message asks first, and adds to the list", async () => {
  const { user, requests } = openWindow(core, { type: "item", key: "a" });
  await user.click(await button("Mute…"));
  expect(requests("change_settings")).toEqual([]);
  await user.click(await button("Mute"));
  await screen.findByText("Muted Asker");
  expect(requests("change_settings")).toEqual([{ values: { muted_authors: "@B1\nU7\nU2" } }]);
});

test("a report that may be the same is merged with one click", async () => {
  const { user, requests } = openWindow(
    {
      show: ({ key }) => detail(key, { perhaps_repeats: [detail("b")] }),
      merge: ({ keys }) => ({ keys, cluster: 1 }),
    },
    { type: "item", key: "a" },
  );
  const section = await screen.findByRole("region", { name: "May be the same" });
  await user.click(within(section).getByRole("button", { name: "Merge" }));
  await waitFor(() => expect(requests("merge")).toEqual([{ keys: ["a", "b"] }]));
});
