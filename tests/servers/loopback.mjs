// Preloaded into a Node server: its calls to Slack go to the loopback Slack, any other call fails,
// and it listens on loopback only.
import { appendFileSync } from "node:fs";
import { Server } from "node:net";

const { FAKE_SLACK_URL: fake, HOME: home } = process.env;
if (new URL(fake).hostname !== "127.0.0.1") throw new Error("the fake Slack is not on loopback");

const SLACK = "https://slack.com/api/";
const { fetch } = globalThis;
globalThis.fetch = async (url, { method, headers, body } = {}) => {
  if (!String(url).startsWith(SLACK)) {
    appendFileSync(`${home}/refused`, `${url}\n`);
    throw new Error("only the loopback Slack can be reached");
  }
  return fetch(`${fake}/${String(url).slice(SLACK.length)}`, {
    method,
    headers: { authorization: headers.Authorization },
    // Slack takes JSON or a form, and the fake only a form.
    body: body && new URLSearchParams(JSON.parse(body)),
    redirect: "error",
  });
};

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const listening = rest.find((argument) => typeof argument === "function");
  return listen.call(this, port, "127.0.0.1", listening);
};
