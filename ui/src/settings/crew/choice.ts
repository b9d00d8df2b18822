// The runtime as it stands in the form, before it is saved.

import type { RuntimeKind, Setting } from "../../api/generated";
import { asTyped, asVariables, MASK, named } from "../../api/settings";
import { createStore } from "../../parts/store";

/** One model, in the words of an entry of `model_fallbacks`. */
export type Model = Record<"provider" | "model" | "api_url" | "api_key" | "price" | "tools", string>;

export type Choice = {
  runtime: RuntimeKind;
  model: Model;
  fallbacks: Model[];
  command: string;
  env: string;
};

/** What is typed and not saved. It outlasts a visit to another tab. */
export const typedChoice = createStore<Choice | undefined>(undefined);

export const RUNTIME_KEYS = [
  "crew_runtime",
  "model_provider",
  "model",
  "model_api_url",
  "model_api_key",
  "model_price",
  "model_tools",
  "model_fallbacks",
  "claude_command",
  "claude_env",
] as const;

export const blank = (provider: string): Model => ({
  provider,
  model: "",
  api_url: "",
  api_key: "",
  price: "",
  tools: "auto",
});

export function savedChoice(settings: Setting[]): Choice {
  const read = (key: (typeof RUNTIME_KEYS)[number]) => asTyped(named(settings, key));
  const fallbacks: Partial<Model>[] = JSON.parse(read("model_fallbacks") || "[]");
  return {
    runtime: read("crew_runtime") as RuntimeKind,
    model: {
      provider: read("model_provider"),
      model: read("model"),
      api_url: read("model_api_url"),
      api_key: read("model_api_key"),
      price: read("model_price"),
      tools: read("model_tools"),
    },
    fallbacks: fallbacks.map((model) => ({ ...blank("auto"), ...model })),
    command: read("claude_command"),
    env: asVariables(named(settings, "claude_env")),
  };
}

/** Both runtimes read the model's keys, and one's model, address or key must not pass to the other unseen. */
export function withRuntime(saved: Choice, runtime: RuntimeKind): Choice {
  if (runtime === saved.runtime || runtime === "none") return { ...saved, runtime };
  if (runtime === "claude") return { ...saved, runtime, model: blank("auto") };
  const resumes = saved.runtime === "none" && saved.model.model !== "";
  return { ...saved, runtime, model: resumes ? saved.model : blank("anthropic") };
}

const hostOf = (address: string) =>
  address
    .trim()
    .replace(/^\w+:\/\//, "")
    .split("/")[0]
    ?.toLowerCase();

/** The core sends a saved key only to its own host, so elsewhere the field must not show one. */
export function withAddress(model: Model, api_url: string): Model {
  const leavesKey = model.api_key === MASK && hostOf(api_url) !== hostOf(model.api_url);
  return { ...model, api_url, api_key: leavesKey ? "" : model.api_key };
}

/** What is still to be filled in, if anything. */
export function lacking({ runtime, model, fallbacks }: Choice): string | undefined {
  if (runtime !== "api") return undefined;
  for (const [index, it] of [model, ...fallbacks].entries()) {
    const of = index === 0 ? "" : ` of fallback ${index}`;
    if (!it.model.trim()) return `the model${of}`;
    if (it.provider === "compatible" && !it.api_url.trim()) return `the address${of}`;
  }
  return undefined;
}

function spelled({ runtime, model, fallbacks, command, env }: Choice) {
  return {
    crew_runtime: runtime,
    model_provider: model.provider,
    model: model.model,
    model_api_url: model.api_url,
    model_api_key: model.api_key,
    model_price: model.price,
    model_tools: model.tools,
    model_fallbacks: fallbacks.length > 0 ? JSON.stringify(fallbacks) : "",
    claude_command: command,
    claude_env: env,
  } satisfies Record<(typeof RUNTIME_KEYS)[number], string>;
}

/** The settings in which `choice` differs from what is saved. */
export function changes(saved: Choice, choice: Choice): Record<string, string> {
  const [before, after] = [spelled(saved), spelled(choice)];
  const keys = RUNTIME_KEYS.filter((key) => before[key] !== after[key]);
  return Object.fromEntries(keys.map((key) => [key, after[key]]));
}
