// A stdio MCP server of the batch dialect that forwards to the loopback Slack.
// src/batch_mcp.rs installs it, and lists its options.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { FAKE_SLACK_URL: url, FAKE_SLACK_TOKEN: token } = process.env;
const options = new Set(process.argv.slice(2));
const note = (file, line) => appendFileSync(new URL(file, import.meta.url), `${line}\n`);

note("pids", process.pid);
if (options.has("--fail-start") || new URL(url).hostname !== "127.0.0.1") {
  console.error(`cannot start with ${token}: no config file`);
  process.exit(1);
}
if (options.has("--stubborn")) {
  const idle = "setTimeout(() => {}, 300000)";
  note("helper-pids", spawn(process.execPath, ["-e", idle], { stdio: "ignore" }).pid);
  setTimeout(() => {}, 300000);
}

class SignedOut extends Error {}

async function slack(method, params) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  const response = await fetch(`${url}/${method}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: new URLSearchParams(given),
    redirect: "error",
  });
  if (!response.ok && response.status !== 429) {
    throw new Error(`Request failed with status code ${response.status}`);
  }
  const answer = await response.json();
  if (answer.error === "token_expired" && options.has("--login-prose")) {
    throw new SignedOut("Your Midway session has expired. Run mwinit and try again.");
  }
  if (!answer.ok) throw new Error(`bad response: ${JSON.stringify(answer)}`);
  if (options.has("--no-cursor")) answer.response_metadata = undefined;
  return answer;
}

async function entry(id, answer) {
  try {
    return { ...id, result: await answer };
  } catch (error) {
    if (error instanceof SignedOut) throw error;
    return { ...id, error: error.message };
  }
}

function seconds(iso) {
  if (iso === undefined) return undefined;
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z$/.test(iso)) throw new Error("bad oldest");
  return `${(Date.parse(iso) / 1000).toFixed(3)}000`;
}

const each = (list, one) => Promise.all(list.map(one));
const types = { public_and_private: "public_channel,private_channel", dm: "im", group_dm: "mpim" };

const tools = {
  batch_get_conversation_history: ({ channels }) =>
    each(channels, ({ channelId, oldest, limit, cursor }) => {
      const params = { channel: channelId, oldest: seconds(oldest), limit, cursor };
      return entry({ channelId }, slack("conversations.history", params));
    }),
  batch_get_thread_replies: ({ threads }) =>
    each(threads, ({ channelId, threadTs }) => {
      const params = { channel: channelId, ts: threadTs };
      return entry({ channelId, threadTs }, slack("conversations.replies", params));
    }),
  batch_get_channel_info: ({ channelIds }) =>
    each(channelIds, (channelId) => {
      const info = slack("conversations.info", { channel: channelId }).then((a) => a.channel);
      return entry({ channelId }, info);
    }),
  batch_get_user_info: ({ users }) =>
    each(users, (userId) => {
      const info = slack("users.info", { user: userId }).then((answer) => answer.user);
      return entry({ userId }, info);
    }),
  list_channels: async ({ channelTypes, limit }) => {
    const params = { types: channelTypes.map((type) => types[type]).join(), limit };
    return { channels: (await slack("users.conversations", params)).channels };
  },
  post_message: ({ channelId, threadTs, text }) =>
    slack("chat.postMessage", { channel: channelId, thread_ts: threadTs, text }),
  self_dm: async ({ login, text }) => {
    if (login !== "owner") return { ok: false, error: "user_not_found" };
    await slack("chat.postMessage", { channel: "U0OWNER", text });
    return { ok: true };
  },
};
const offered = Object.keys(tools).filter((name) => !options.has(`--without=${name}`));

const methods = {
  initialize: () =>
    options.has("--hang-start")
      ? new Promise(() => {})
      : {
          protocolVersion: "2024-11-05",
          capabilities: { tools: {} },
          serverInfo: { name: "fake-batch-slack", version: "1.0.0" },
        },
  ping: () => ({}),
  "tools/list": () => ({
    tools: offered.map((name) => ({ name, inputSchema: { type: "object" } })),
  }),
  "tools/call": async ({ name, arguments: args }) => {
    note("tool-calls", name);
    if (options.has("--crash")) process.exit(1);
    if (options.has("--rubbish")) {
      const rubbish = Buffer.from('<html>\xff\x00\n{"jsonrpc":\n[1]\n', "latin1");
      await new Promise(() => process.stdout.write(rubbish));
    }
    if (options.has("--noisy")) {
      await new Promise((done) => process.stderr.write("log line\n".repeat(50000), done));
    }
    try {
      if (!offered.includes(name)) throw new Error(`Unknown tool: ${name}`);
      return { content: [{ type: "text", text: JSON.stringify(await tools[name](args)) }] };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const answer = methods[method]
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: "Method not found" } };
    if (options.has("--banner")) console.log("Update available!");
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
  })
  .on("close", () => options.has("--stubborn") || process.exit(0));
