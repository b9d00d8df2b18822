import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ConnectionStatus } from "../api/generated";
import { board, connection, coverage, overview, problem, row, setting, troubled } from "../testing/examples";
import { button, openWindow } from "../testing/window";

const two = (acme: Partial<ConnectionStatus> = {}, oss: Partial<ConnectionStatus> = {}) =>
  overview({
    connections: [connection(acme), connection({ name: "oss", workspace_name: "Commons", ...oss })],
    coverage: [coverage("#support"), coverage("@Ana", { workspace: "Commons" })],
  });

test("a row names its workspace only among several", async () => {
  const { change } = openWindow({ board: () => board([row("a", { channel_label: "@Ana" })]) });
  const line = (await screen.findByText("@Ana")).closest("li");
  expect(line?.textContent).not.toMatch(/Acme|#/);
  await change({ overview: () => two() });
  await waitFor(() => expect(line?.textContent).toContain("Acme"));
});

test("each troubled workspace has a banner that acts on it alone", async () => {
  const { user, requests } = openWindow({
    overview: () =>
      two(
        { state: "stale", problem: problem("stale") },
        { state: "signed_out", problem: problem("signed_out") },
      ),
  });
  const banners = (await screen.findAllByRole("alert")).map((it) => it.querySelector("strong")?.textContent);
  expect(banners).toEqual(["Acme: slacrawl is not syncing.", "Commons: Sign in to Slack again."]);
  await user.click(await button("I signed in, check again"));
  expect(requests("poll")).toEqual([{ workspace: "oss" }]);
  await user.click(await button("Paste a new token"));
  await user.type(await screen.findByLabelText("Token"), "xoxp-made-up{Enter}");
  expect(requests("connect")).toMatchObject([{ workspace: "oss" }]);
});

test("a throttled workspace says how far behind it is", async () => {
  const behind_since = new Date(Date.now() - 3.5 * 3_600_000).toISOString();
  openWindow({ overview: () => troubled("rate_limited", "rate_limited", { behind_since }) });
  await screen.findByText(/The Board is 3 hours behind/);
});

test("Settings checks and removes one workspace, and names what its source lacks", async () => {
  const oss = {
    missing_scopes: ["search:read", "files:read"],
    capabilities: {
      title: "Bot token",
      lacks: { search: "A bot.", self_dm: "A bot." },
      warnings: ["Mind this."],
    },
  };
  const { user, requests } = openWindow(
    { overview: () => two({}, oss), check_connection: () => connection(oss), remove_workspace: () => null },
    { type: "settings" },
  );
  const commons = await screen.findByRole("region", { name: "Commons" });
  const press = (name: string) => user.click(within(commons).getByRole("button", { name }));
  await press("Check connection");
  await screen.findByText(/The connection works/);
  expect(commons.textContent).toContain("The token lacks search:read, files:read.");
  expect(commons.textContent).toContain(
    "Cannot send the digest as a DM or find mentions in other channels. A bot.",
  );
  expect(commons.textContent).toMatch(/Mind this.*Channels@AnaChoose/);
  await press("Remove");
  expect(requests("remove_workspace")).toEqual([]);
  await press("Remove and forget");
  expect([...requests("check_connection"), ...requests("remove_workspace")]).toEqual(
    Array(2).fill({ workspace: "oss" }),
  );
});

test("the Ledger filters by workspace, and then offers its channels only", async () => {
  const { user, requests } = openWindow({ overview: () => two(), items: () => ({ items: [], next: null }) });
  await user.click(await button("Ledger"));
  await user.selectOptions(screen.getByLabelText("Filter by workspace"), "Commons");
  expect(requests("items").at(-1)).toMatchObject({ filter: { workspace: "Commons" } });
  expect(screen.getByLabelText("Filter by channel").textContent).toBe("Any channel@Ana");
  await user.click(await button("Clear"));
});

test("only a gap that cannot be filled can be skipped, and only once that is confirmed", async () => {
  const gaps = [{ from: "2026-03-01T09:00:00Z", until: "2026-03-01T10:00:00Z" }];
  const channels = [coverage("#filling", { gaps }), coverage("#stuck", { gaps, problem: problem("gap") })];
  const { user, requests } = openWindow({
    overview: () => ({ ...troubled("failing", "gap"), coverage: channels }),
    skip_gaps: () => gaps,
  });
  await user.click(await button("See coverage"));
  expect(screen.getByRole("table").textContent).toMatch(/#filling.*Still filling.*#stuck.*Missing/);
  await user.click(await button("Skip the gap"));
  expect(requests("skip_gaps")).toEqual([]);
  await user.click(await button("Skip for good"));
  expect(requests("skip_gaps")).toEqual([{ channel: "C-stuck" }]);
});

test("an empty Board owns up to a failed search for mentions", async () => {
  const connections = [connection({ mentions_problem: problem("not_allowed") })];
  const { user } = openWindow({
    board: () => board([]),
    overview: () => overview({ connections, coverage: [coverage("#support")] }),
  });
  await screen.findByText(/search for mentions elsewhere failed/);
  await user.click(await button("See coverage"));
  expect(screen.getByRole("alert").textContent).toContain("Cause of not_allowed.");
});

test("only a workspace with a token takes an app-level token, and then says whether it is live", async () => {
  const settings = () => [{ ...setting("slack_app_token", ""), secret: true }];
  const { user, requests, change } = openWindow(
    { overview: () => two({ source: "mcp" }), settings, change_settings: settings },
    { type: "settings" },
  );
  await user.type(await screen.findByLabelText("App-level token"), "xapp-made-up{Enter}");
  expect(requests("change_settings")).toEqual([
    { workspace: "oss", values: { slack_app_token: "xapp-made-up" } },
  ]);
  expect(document.querySelectorAll("[name=slack_app_token]")).toHaveLength(1);
  const commons = within(screen.getByRole("region", { name: "Commons" }));
  await change({ overview: () => two({}, { live: { is_connected: false, problem: problem("offline") } }) });
  await commons.findByText(/Not live.*Cause of offline/);
  await change({ overview: () => two({}, { live: { is_connected: true, problem: null } }) });
  await commons.findByText("Live");
});
