import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { StandingReplies } from "../../api/generated";
import { crewed, problem } from "../../testing/examples";
import { grant, hoursOf, response, standing } from "../../testing/grants";
import { button, type Core, openWindow } from "../../testing/window";

async function openTeam(initial: StandingReplies[], answers: Core = {}) {
  let channels = initial;
  const window = openWindow({
    overview: () => crewed(),
    runs: () => [],
    memories: () => [],
    spend: () => [],
    standing_replies: () => channels,
    set_standing_replies: ({ channel, mode }) => {
      channels = channels.map((it) => (it.channel === channel ? { ...it, mode, line: `Now ${mode}` } : it));
      return standing("help");
    },
    ...answers,
  });
  await window.user.click(await button("Team"));
  return window;
}

const modeOf = (name: string) =>
  screen.findByRole<HTMLSelectElement>("combobox", { name: `Standing replies in #${name}` });
const closed = () => waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());

test("channels that are off stay out of sight, and Draft only applies at once", async () => {
  const { user, requests } = await openTeam(Array.from({ length: 50 }, (_, index) => standing(`c${index}`)));
  await screen.findByText(/^Off everywhere/);
  expect(screen.queryAllByRole("combobox")).toEqual([]);
  await user.click(await button("Show all channels"));
  await user.selectOptions(await modeOf("c7"), "Draft only");
  await screen.findByText("Now draft");
  expect(requests("set_standing_replies")).toEqual([
    { channel: "C-c7", mode: "draft", trial: false, terms: {} },
  ]);
  await user.click(await button("Hide those that are off"));
  expect(screen.getAllByRole("combobox")).toEqual([await modeOf("c7")]);
});

test("answering asks first and starts as a trial, which can then become a grant", async () => {
  const { user, requests } = await openTeam([standing("help", { mode: "draft" })]);
  await user.selectOptions(await modeOf("help"), "Answer when relevant");
  await user.click(await button("Cancel"));
  expect([requests("set_standing_replies"), (await modeOf("help")).value]).toEqual([[], "draft"]);

  await user.selectOptions(await modeOf("help"), "Answer when mentioned");
  await user.click(await button("Start the trial"));
  await closed();
  await user.click(await button("Change…"));
  await user.click(screen.getByLabelText(/^Trial for a week/));
  await user.selectOptions(screen.getByLabelText("Lasts"), "30 days");
  await user.click(await button("Grant"));
  await closed();
  const [trial, granted] = requests("set_standing_replies");
  expect(trial).toEqual({ channel: "C-help", mode: "mentioned", trial: true, hourly_cap: 10, terms: {} });
  expect(granted).toMatchObject({ mode: "mentioned", trial: false, terms: { cap: 200 } });
  expect(hoursOf(granted)).toBe(720);
});

test("a refusal is shown on its row, and a row that is turned off stays", async () => {
  const { user, change } = await openTeam([standing("help", { mode: "relevant", grant: grant(1) })]);
  await screen.findByText(/3 of 200 used/);
  await user.selectOptions(await modeOf("help"), "Off");
  await screen.findByText(/^Now off/);
  await change({ set_standing_replies: () => Promise.reject(problem("not_set_up")) });
  await user.selectOptions(await modeOf("help"), "Draft only");
  const alert = await within(screen.getByRole("listitem", { name: "#help" })).findByRole("alert");
  expect([alert.textContent, (await modeOf("help")).value]).toEqual([
    "Cause of not_set_up. The remedy.",
    "off",
  ]);
});

test("a trial's response is told from one that was sent, and opens its item", async () => {
  const { user } = await openTeam([standing("help")], {
    standing_responses: () => [
      response(2, { key: "b", state: "trial", texts: ["<i>Restart</i> it"] }),
      response(1, { reaction: "eyes" }),
    ],
  });
  const [trial, sent] = within(await screen.findByRole("list", { name: "Recent responses" })).getAllByRole(
    "listitem",
  );
  expect(trial?.textContent).toMatch(/Would have sent.*<i>Restart<\/i> itIt was answered before/);
  expect(sent?.textContent).toMatch(/Question 1Sent.*:eyes:/);
  await user.click(await button(/Question 2/));
  await screen.findByText("Message of b");
});
