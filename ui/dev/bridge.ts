import { spawn } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import type { Plugin } from "vite";

/** Lets the window run in a browser on the real core, by piping its calls to `slack-radar bridge`. */
export function bridge(): Plugin {
  return {
    name: "slack-radar-bridge",
    apply: (_, { command, mode }) => command === "serve" && mode !== "test",
    configureServer(server) {
      const program = resolve(server.config.root, "../target/debug/slack-radar");
      const core = startCore(program, () => server.ws.send("radar:changed"));
      server.httpServer?.on("close", core.stop);
      server.middlewares.use("/call", (request, response) => {
        if (!isOwnPage(request)) return void response.writeHead(403).end();
        json(request).then(
          (call) => core.call(call as object, response),
          () => response.writeHead(400).end(),
        );
      });
    },
  };
}

/** The bridge can post to Slack, so no other machine and no other site may reach it. */
export function isOwnPage({ method, headers, socket }: Request): boolean {
  return (
    method === "POST" &&
    ["127.0.0.1", "::1", "::ffff:127.0.0.1"].includes(socket.remoteAddress ?? "") &&
    /^(127\.0\.0\.1|localhost|\[::1\]):\d+$/.test(headers.host ?? "") &&
    headers.origin === `http://${headers.host}`
  );
}

type Request = Pick<IncomingMessage, "method" | "headers"> & { socket: { remoteAddress?: string } };

function startCore(program: string, onChanged: () => void) {
  const child = spawn(program, ["bridge"], { stdio: ["pipe", "pipe", "inherit"] });
  const waiting = new Map<number, ServerResponse>();
  let lastId = 0;
  let farewell: string | undefined;

  function ended(cause: string) {
    const hint = "Run `cargo build`, then start `npm run dev` again.";
    farewell ??= JSON.stringify({ error: { code: "source_failed", message: `${program}: ${cause}.`, hint } });
    for (const response of waiting.values()) response.end(farewell);
    waiting.clear();
  }
  child.on("error", (error) => ended(error.message));
  child.stdin.on("error", (error) => ended(error.message));
  child.on("close", (code) => ended(`ended with status ${code}`));

  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, event } = JSON.parse(line);
    if (event?.type === "changed") onChanged();
    waiting.get(id)?.end(line);
    waiting.delete(id);
  });

  return {
    call(call: object, response: ServerResponse) {
      response.setHeader("content-type", "application/json");
      if (farewell) return void response.end(farewell);
      waiting.set(++lastId, response);
      child.stdin.write(`${JSON.stringify({ ...call, id: lastId })}\n`);
    },
    stop: () => child.stdin.end(),
  };
}
