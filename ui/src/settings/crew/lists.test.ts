import { expect, test } from "vitest";
import { coverage } from "../../testing/examples";
import { ALL_CHANNELS, type Channel, channelsOf, isWithheld, withRepositories, withWithheld } from "./lists";

const twins = [
  coverage("#help", { channel: "C01" }),
  coverage("#help", { channel: "C02", workspace: "Other" }),
];
const all = channelsOf(twins, "", "");
const [first, second] = all as [Channel, Channel];

test("a channel is withheld under any of its spellings", () => {
  for (const list of ["#help", "C01", "#hr, <#C01>"]) expect(isWithheld(list, first)).toBe(true);
  expect(isWithheld("#helpdesk, C02", first)).toBe(false);
});

test("changing one channel leaves its namesake in another workspace as it was", () => {
  const list = withWithheld("#hr, #help", first, all, false);
  expect([isWithheld(list, first), isWithheld(list, second), list]).toEqual([false, true, "#hr, <#C02>"]);
  expect(withRepositories("a/all, #help=a/old", first, all, "a/new")).toBe(
    "a/all, <#C02>=a/old, <#C01>=a/new",
  );
});

test("every repository typed for a channel is that channel's, however they are parted", () => {
  const typed =
    '- "a/one";a/two\n[three](https://github.com/a/three), <https://github.com/a/four|the fourth>';
  expect(withRepositories("", first, all, typed).split(", ")).toEqual(
    ["a/one", "a/two", "https://github.com/a/three", "https://github.com/a/four"].map((it) => `<#C01>=${it}`),
  );
  expect(withRepositories("a/old, C01=a/own", ALL_CHANNELS, [], "")).toBe("C01=a/own");
});

test("a channel that only the settings name is listed too", () => {
  const labels = channelsOf(twins, "#hr, C01", "a/all, <#CUSTOMER>=a/b").map(({ label }) => label);
  expect(labels).toEqual(["#help", "#help", "#hr", "CUSTOMER"]);
});
