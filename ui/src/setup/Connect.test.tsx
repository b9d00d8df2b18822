import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Preset } from "../api/generated";
import { connection, overview, setting } from "../testing/examples";
import { button, type Core, openWindow } from "../testing/window";

const preset: Preset = {
  id: "one",
  title: "Server One",
  help: "Needs nothing.",
  command: "npx",
  args: ["--yes", "one@1"],
  env: { LOG: "error" },
  asks: [
    { variable: "TOKEN", label: "Its token", hint: "", secret: true },
    { variable: "TEAM", label: "Its team", hint: "", secret: false },
  ],
};
const noToken = { slack_token: "", slack_cookie: "", slack_app_token: "" };
const noCommand = { slack_mcp_command: "", slack_mcp_args: "", slack_mcp_env: "" };

async function open(start: string, core: Core = {}) {
  const window = openWindow(
    {
      about: () => ({ version: "0", home: "/", create_app_url: "", presets: [preset] }),
      connect: () => connection(),
      ...core,
    },
    { type: "settings" },
  );
  await window.user.click(await button(start));
  const fill = async (label: string, text: string) =>
    window.user.type(await screen.findByLabelText(label), text);
  return { ...window, fill };
}

const viaServer = () => overview({ connections: [connection({ source: "mcp" })] });

test("a pasted session token brings Slack's caveat, and waits for its cookie", async () => {
  const { fill, requests } = await open("Reconnect");
  await fill("Token", "xoxc-made-up{Enter}");
  screen.getByText("Slack does not support this.");
  expect(requests("connect")).toEqual([]);
  await fill("Cookie", "xoxd-made-up{Enter}");
  expect(requests("connect")).toEqual([
    { workspace: "default", values: { slack_token: "xoxc-made-up", slack_cookie: "xoxd-made-up" } },
  ]);
});

test("a preset's answers become its environment, and the token gives way", async () => {
  const { user, fill, requests } = await open("Reconnect");
  await user.click(await button("An MCP server"));
  await fill("Its token", ' a"b ');
  await fill("Its team", "T1{Enter}");
  expect(requests("connect")).toMatchObject([
    {
      values: {
        ...noToken,
        slack_mcp_command: "npx",
        slack_mcp_args: '["--yes","one@1"]',
        slack_mcp_env: '{"LOG":"error","TOKEN":"a\\"b","TEAM":"T1"}',
      },
    },
  ]);
});

test("a stored preset keeps the answers that are not typed again", async () => {
  const { fill, requests } = await open("Reconnect", {
    overview: viaServer,
    settings: () => [
      setting("slack_mcp_command", "npx"),
      setting("slack_mcp_args", preset.args),
      setting("slack_mcp_env", '{"LOG":"********","TEAM":"********","TOKEN":"********"}'),
    ],
  });
  await fill("Its token", "new{Enter}");
  expect(requests("connect")).toMatchObject([
    { values: { slack_mcp_env: '{"LOG":"error","TOKEN":"new","TEAM":"********"}' } },
  ]);
});

test("a command takes one argument a line, spaces and all", async () => {
  const { user, fill, requests } = await open("Reconnect", { overview: viaServer });
  await user.selectOptions(await screen.findByLabelText("MCP server"), ":command");
  await fill("Arguments, one a line", "/My Files/server.js{Enter}{Enter} --stdio");
  await fill("Environment, one variable a line", "A=b");
  await fill("Program", "node{Enter}");
  expect(requests("connect")).toMatchObject([
    { values: { ...noToken, slack_mcp_args: '["/My Files/server.js","--stdio"]', slack_mcp_env: "A=b" } },
  ]);
});

test.each([
  ["", "********"],
  ["2", ""],
])("an address with %j added is sent with the key %j", async (added, key) => {
  const { fill, requests } = await open("Reconnect", {
    overview: viaServer,
    settings: () => [setting("slack_mcp_url", "http://127.0.0.1:1"), setting("slack_mcp_key", "********")],
  });
  await fill("Address", `${added}{Enter}`);
  expect(requests("connect")).toMatchObject([{ values: { ...noToken, ...noCommand, slack_mcp_key: key } }]);
});

test("slacrawl clears every source that would outrank it", async () => {
  const { user, fill, requests } = await open("Reconnect");
  await user.click(await button("slacrawl"));
  await fill("Database", "/a.db{Enter}");
  const values = { ...noToken, ...noCommand, slack_mcp_url: "", slack_mcp_key: "", slacrawl_db: "/a.db" };
  expect(requests("connect")).toEqual([{ workspace: "default", values }]);
});

test("a new workspace cannot take a name that stands for another, and goes on to its own channels", async () => {
  const { fill, requests } = await open("Add workspace", {
    connect: () => connection({ name: "acme-2", state: "no_channels" }),
    list_channels: () => [],
  });
  await fill("Name", " ACME");
  await fill("Token", "xoxp-made-up{Enter}");
  expect((await screen.findByRole("alert")).textContent).toContain("stands for Acme already");
  expect(requests("connect")).toEqual([]);

  await fill("Name", " 2");
  await fill("Token", "{Enter}");
  await screen.findByLabelText("Channels");
  expect(requests("connect")).toMatchObject([{ workspace: " ACME 2" }]);
  expect(requests("list_channels")).toEqual([{ workspace: "acme-2" }]);
});

test("DMs have a list of their own, and @ finds the person and not the channel", async () => {
  const { user, fill, requests } = await open("Choose channels", {
    list_channels: () => [
      { id: "C1", name: "ana", label: "#ana", kind: "public", watched: false },
      { id: "D1", name: "Ana", label: "@Ana", kind: "dm", watched: false },
      { id: "G1", name: "mpdm-a--b-1", label: "@ben, cy", kind: "group_dm", watched: false },
    ],
    change_settings: () => [],
  });
  await user.click(await button("Direct messages"));
  expect(screen.queryByRole("checkbox", { name: "#ana" })).toBeNull();
  await user.click(screen.getByRole("checkbox", { name: "@ben, cy" }));
  await fill("Find a channel", "@ana{Enter}");
  await user.click(await button("Watch these channels"));
  expect(requests("change_settings")).toMatchObject([{ values: { channels: "<#D1>, <#G1>" } }]);
});

test("a source that cannot list channels says why, and is not asked to", async () => {
  const capabilities = { title: "Server", lacks: { list_channels: "It has no such tool." }, warnings: [] };
  const { requests } = await open("Choose channels", {
    overview: () => overview({ connections: [connection({ capabilities })] }),
  });
  await screen.findByLabelText("Channels");
  screen.getByText(/no list to pick from. It has no such tool./);
  expect(requests("list_channels")).toEqual([]);
});
