// What each way into Slack asks for, and the settings that the answers become.

import type { Preset, Setting } from "../api/generated";
import { asList, asTyped, named } from "../api/settings";

/** In the core’s order: the first that is set is the source. */
const RANKED = ["slack_token", "slack_mcp_command", "slack_mcp_url", "slacrawl_db"] as const;

export type Values = Record<string, string>;

/** The settings of one source, with every source that would outrank it cleared. */
export function choose(source: (typeof RANKED)[number], values: Values): Values {
  const above = RANKED.slice(0, RANKED.indexOf(source));
  const cleared = above.flatMap((key) => [key, ...secretsOf[key]]);
  return { ...Object.fromEntries(cleared.map((key) => [key, ""])), ...values };
}

const secretsOf = {
  slack_token: ["slack_cookie", "slack_app_token"],
  slack_mcp_command: ["slack_mcp_args", "slack_mcp_env"],
  slack_mcp_url: ["slack_mcp_key"],
  slacrawl_db: [],
};

/** The names in `slack_mcp_env`. The core masks their values. */
export function storedVariables(settings: Setting[]): string[] {
  return Object.keys(JSON.parse(asTyped(named(settings, "slack_mcp_env")) || "{}"));
}

export function storedPreset(presets: Preset[], settings: Setting[]): Preset | undefined {
  const line = [asTyped(named(settings, "slack_mcp_command")), ...asList(named(settings, "slack_mcp_args"))];
  const variables = storedVariables(settings);
  return presets.find(({ command, args, env, asks }) => {
    const known = [...Object.keys(env), ...asks.map(({ variable }) => variable)];
    const sameLine = JSON.stringify([command, ...args]) === JSON.stringify(line);
    return sameLine && variables.every((variable) => known.includes(variable));
  });
}

export function fromPreset(
  { command, args, env, asks }: Preset,
  answer: (variable: string) => string,
): Values {
  const answers = asks.map(({ variable }) => [variable, answer(variable)]);
  return choose("slack_mcp_command", {
    slack_mcp_command: command,
    slack_mcp_args: JSON.stringify(args),
    slack_mcp_env: JSON.stringify({ ...env, ...Object.fromEntries(answers) }),
  });
}

export function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}
