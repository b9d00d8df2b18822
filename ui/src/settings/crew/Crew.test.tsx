import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Setting } from "../../api/generated";
import { coverage, crewed, crewSettings, installed, overview, problem } from "../../testing/examples";
import { button, type Core, openWindow } from "../../testing/window";

const MASK = "********";
const usage = { input_tokens: 9, output_tokens: 1, cost_usd: 0 };
const onOpenAi = { crew_runtime: "api", model_provider: "openai", model: "gpt-5", model_api_key: MASK };

function openSettings(initial: Record<string, Setting["value"]> = {}, answers: Core = {}) {
  const stored = { ...initial };
  const window = openWindow(
    {
      overview: () => overview({ coverage: [coverage("#support"), coverage("#hr")] }),
      settings: () => crewSettings(stored),
      change_settings({ values }) {
        Object.assign(stored, values);
        return [];
      },
      installed: () => installed(),
      destinations({ values }) {
        const { model_provider = "Anthropic" } = { ...stored, ...values };
        return [{ text: String(model_provider), is_local: model_provider === "ollama" }];
      },
      prompts: () => [
        { member: "lead", name: "Radar Lead", text: "Be <b>brief</b>.", setting: "prompt_lead" },
      ],
      ...answers,
    },
    { type: "settings" },
  );
  const saves = () => window.requests("change_settings").map((it) => (it as { values: object }).values);
  return { ...window, saves };
}

const field = (name: string) => screen.findByLabelText<HTMLInputElement>(name);
const statement = async () => (await screen.findByText(/While the crew is on/)).textContent;

test("with no runtime, the choice of one is all there is, and no program is started", async () => {
  const { requests } = openSettings();
  const crew = await screen.findByRole("region", { name: "Crew" });
  const controls = [...crew.querySelectorAll("button, input, select, textarea")];
  expect(controls.map(({ textContent }) => textContent)).toEqual(["None", "Claude Code", "A model API"]);
  expect(screen.queryAllByRole("textbox")).toEqual([]);
  expect(requests("installed")).toEqual([]);
});

test("Claude Code is found, said to be the destination, saved, and only then turned on", async () => {
  const { user, saves } = openSettings();
  await user.click(await button("Claude Code"));
  await screen.findByText(/Found Claude Code 2.1.300, using your Claude subscription/);
  expect(await statement()).toContain("go to Anthropic.");
  expect(saves()).toEqual([]);
  await user.click(await button("Save"));
  await user.click(await button("Turn the crew on"));
  await button("Turn the crew off");
  expect(saves()).toEqual([{ crew_runtime: "claude" }, { crew_enabled: "true" }]);
});

test("an unsaved runtime outlasts a visit to another tab, until Cancel", async () => {
  const { user, saves } = openSettings({}, { activity: () => [] });
  await user.click(await button("A model API"));
  await user.type(await field("Model"), "claude-haiku");
  await user.click(await button("Activity"));
  await screen.findByRole("main", { name: "Activity" });
  await user.click(await button("Settings"));
  expect((await field("Model")).value).toBe("claude-haiku");
  await user.click(await button("Cancel"));
  expect(screen.queryByLabelText("Model")).toBeNull();
  expect(saves()).toEqual([]);
});

test("a saved environment comes back as lines, so that one can be added", async () => {
  const env = JSON.stringify({ A: MASK, B: MASK });
  const { user, requests } = openSettings({ crew_runtime: "claude", claude_env: env, gh_env: env });
  expect((await field("Environment of gh")).value).toBe(`A=${MASK}\nB=${MASK}`);
  await user.type(await field("Environment of Claude Code"), "{Enter}C=1");
  await user.click(await button("Test"));
  expect(requests("test_runtime")).toEqual([{ values: { claude_env: `A=${MASK}\nB=${MASK}\nC=1` } }]);
});

test("a program's problem comes with its remedy, and it is looked for again only when asked", async () => {
  const claude = { ...installed().claude, problem: problem("logged_out") };
  const { user, change, requests } = openSettings({}, { installed: () => installed({ claude }) });
  await user.click(await button("Claude Code"));
  expect((await screen.findByRole("alert")).textContent).toContain("Cause of logged_out. The remedy.");
  await change({ installed: () => installed() });
  expect(requests("installed")).toHaveLength(1);
  await user.click(await button("Check again"));
  await screen.findByText(/using your Claude subscription/);
});

test("a test is of the unsaved values, and its outcome goes when they change", async () => {
  const { user, requests, saves } = openSettings(
    {},
    { test_runtime: () => ({ runtime: "api", model: "tiny:1b", calls_tools: false, warning: null, usage }) },
  );
  await user.click(await button("A model API"));
  expect(await button("Save")).toHaveProperty("disabled", true);
  await user.selectOptions(await field("Provider"), "ollama");
  await user.type(await field("Model"), "tiny:1b");
  expect(await statement()).toContain("They stay here, unless that server passes them on.");
  await user.click(await button("Test"));
  await screen.findByText(/It cannot call tools, so/);
  expect(requests("test_runtime")).toEqual([
    { values: { crew_runtime: "api", model_provider: "ollama", model: "tiny:1b" } },
  ]);
  await user.type(await field("Model"), "x");
  expect(screen.queryByText("It works.")).toBeNull();
  expect(saves()).toEqual([]);
});

test("nothing is saved before its destination is on show", async () => {
  const { user, saves, change } = openSettings(onOpenAi);
  await statement();
  await change({ destinations: ({ values }) => (values.model_api_url ? new Promise(() => {}) : []) });
  await user.type(await field("Address"), "https://elsewhere.example{Enter}");
  await change({ destinations: () => Promise.reject(problem("bad_setting")) });
  await user.type(await field("Address"), "?");
  await screen.findByText(/Cause of bad_setting/);
  expect(await button("Save")).toHaveProperty("disabled", true);
  expect(saves()).toEqual([]);
});

test("a saved key stays through a change of model, and goes with its provider, host or runtime", async () => {
  const { user, saves } = openSettings({ ...onOpenAi, model_price: "1/8" });
  await user.selectOptions(await field("Provider"), "gemini");
  expect([(await field("API key")).value, (await field("Price")).value]).toEqual(["", ""]);
  await user.selectOptions(await field("Provider"), "openai");
  await user.type(await field("Address"), "other.example");
  expect((await field("API key")).value).toBe("");
  await user.click(await button("Cancel"));

  await user.type(await field("Model"), "-mini");
  await user.click(await button("Save"));
  await screen.findByText("Saved");
  await user.click(await button("Claude Code"));
  await user.click(await button("Save"));
  await waitFor(() =>
    expect(saves()).toEqual([
      { model: "gpt-5-mini" },
      { crew_runtime: "claude", model_provider: "auto", model: "", model_api_key: "", model_price: "" },
    ]),
  );
});

test("a new fallback is saved after the old one, whose key stays masked", async () => {
  const old = { provider: "gemini", model: "gemini-x", api_key: MASK };
  const { user, saves } = openSettings({ ...onOpenAi, model_fallbacks: JSON.stringify([old]) });
  await user.click(await button("Add a fallback"));
  await screen.findByText(/Fill in the model of fallback 2/);
  const added = within(screen.getByRole("group", { name: "Fallback 2" }));
  await user.selectOptions(added.getByLabelText("Provider"), "ollama");
  await user.type(added.getByLabelText("Model"), "tiny:1b");
  await user.click(await button("Save"));
  await screen.findByText("Saved");
  const { model_fallbacks } = saves()[0] as { model_fallbacks: string };
  expect(JSON.parse(model_fallbacks)).toMatchObject([
    old,
    { provider: "ollama", model: "tiny:1b", api_key: "" },
  ]);
});

test("choosing no runtime turns the crew off, and keeps the model for later", async () => {
  const { user, saves } = openSettings({ ...onOpenAi, crew_enabled: true });
  await user.click(await button("None"));
  await user.click(await button("Save"));
  await waitFor(() => expect(screen.queryByLabelText("GitHub repositories")).toBeNull());
  expect(saves()).toEqual([{ crew_runtime: "none", crew_enabled: "false" }]);
  await user.click(await button("A model API"));
  expect((await field("Model")).value).toBe("gpt-5");
});

test("channels are withheld and given repositories one by one, also one that is not listed", async () => {
  const { user, saves } = openSettings({ ...onOpenAi, repositories: ["a/all"], no_model_channels: ["#hr"] });
  expect((await field("Never send #hr to a model")).checked).toBe(true);
  await user.type(await field("Repositories of #support"), "a/one a/two{Enter}");
  await waitFor(async () => expect((await field("Repositories of #support")).value).toBe("a/one, a/two"));
  expect((await field("GitHub repositories")).value).toBe("a/all");
  await user.type(await field("Find a channel"), "CUSTOMERS");
  await user.click(await field("Never send #customers to a model"));
  expect(saves()).toEqual([
    { repositories: "a/all, <#C-support>=a/one, <#C-support>=a/two" },
    { no_model_channels: "#hr, #customers" },
  ]);
});

test("a prompt is shown as text, and its addition takes several lines", async () => {
  const { user, saves } = openSettings(onOpenAi);
  await screen.findByText("Be <b>brief</b>.");
  await user.type(await field("Your words for the Radar Lead"), "One.{Enter}Two.");
  await user.tab();
  expect(saves()).toEqual([{ prompt_lead: "One.\nTwo." }]);
});

test("the crew's banner leads to the Crew section", async () => {
  const { user } = openWindow({
    overview: () => crewed({ state: "logged_out", line: "Logged out", problem: problem("logged_out") }),
    settings: () => crewSettings(),
  });
  await user.click(await button("Open Settings"));
  const heading = await screen.findByRole("heading", { name: "Crew" });
  await waitFor(() => expect(document.activeElement).toBe(heading));
});
