import { useState } from "react";
import type { Preset } from "../api/generated";
import { asList, MASK, named } from "../api/settings";
import { Select } from "../parts/inputs";
import { Labelled, LabelledLines } from "../parts/Labelled";
import { Hint } from "../parts/notes";
import page from "../parts/page.module.css";
import { type Attempt, MemberId, SourceForm, useFields } from "./SourceForm";
import { choose, fromPreset, linesOf, storedPreset, storedVariables } from "./sources";

const others = {
  ":command": "Another server, by its command",
  ":address": "A running server, by its address",
};

export function ServerForm({ attempt, presets }: { attempt: Attempt; presets: Preset[] }) {
  const stored = storedPreset(presets, attempt.settings);
  const isSet = (key: string) => named(attempt.settings, key)?.value;
  const [chosen, setChosen] = useState(
    stored?.id ??
      (isSet("slack_mcp_command") ? ":command" : isSet("slack_mcp_url") ? ":address" : presets[0]?.id) ??
      ":command",
  );
  const preset = presets.find(({ id }) => id === chosen);
  return (
    <>
      <Select<string>
        aria-label="MCP server"
        value={chosen}
        options={{ ...Object.fromEntries(presets.map(({ id, title }) => [id, title])), ...others }}
        onChange={setChosen}
      />
      {preset ? (
        <PresetForm key={chosen} attempt={attempt} preset={preset} isStored={preset === stored} />
      ) : chosen === ":address" ? (
        <AddressForm attempt={attempt} />
      ) : (
        <CommandForm attempt={attempt} />
      )}
    </>
  );
}

function PresetForm({ attempt, preset, isStored }: { attempt: Attempt; preset: Preset; isStored: boolean }) {
  const fields = useFields(attempt.settings);
  const kept = isStored ? storedVariables(attempt.settings) : [];
  const answer = (variable: string) => fields.read(variable).trim() || (kept.includes(variable) ? MASK : "");
  const filled = preset.asks.every(({ variable }) => answer(variable));
  return (
    <SourceForm
      attempt={attempt}
      values={filled && { ...fromPreset(preset, answer), ...fields.changed("slack_user_id") }}
    >
      <p>
        <Hint text={preset.help} />
      </p>
      {preset.asks.map(({ variable, label, hint, secret }) => (
        <Labelled
          key={variable}
          label={label}
          type={secret ? "password" : "text"}
          placeholder={kept.includes(variable) ? "Unchanged" : undefined}
          help={hint && <Hint text={hint} />}
          {...fields.field(variable)}
        />
      ))}
      <MemberId fields={fields} />
      <p className={page.meta}>
        Connect runs <code>{[preset.command, ...preset.args].join(" ")}</code> on this computer.
      </p>
    </SourceForm>
  );
}

function CommandForm({ attempt }: { attempt: Attempt }) {
  const fields = useFields(attempt.settings, {
    slack_mcp_args: asList(named(attempt.settings, "slack_mcp_args")).join("\n"),
    slack_mcp_env: storedVariables(attempt.settings)
      .map((variable) => `${variable}=${MASK}`)
      .join("\n"),
  });
  const command = fields.read("slack_mcp_command");
  const args = fields.typed.slack_mcp_args;
  const values = choose("slack_mcp_command", {
    slack_mcp_command: command,
    ...(args === undefined ? {} : { slack_mcp_args: JSON.stringify(linesOf(args)) }),
    ...fields.changed("slack_mcp_env", "slack_user_id"),
  });
  return (
    <SourceForm attempt={attempt} values={command.trim() !== "" && values}>
      <Labelled
        label="Program"
        help="One program’s name or path. It is never run through a shell."
        {...fields.field("slack_mcp_command")}
      />
      <LabelledLines
        label="Arguments, one a line"
        placeholder={"--transport\nstdio"}
        {...fields.field("slack_mcp_args")}
      />
      <LabelledLines
        label="Environment, one variable a line"
        placeholder="NAME=value"
        help="Kept secret, so tokens belong here and not among the arguments."
        {...fields.field("slack_mcp_env")}
      />
      <MemberId fields={fields} />
    </SourceForm>
  );
}

function AddressForm({ attempt }: { attempt: Attempt }) {
  const fields = useFields(attempt.settings, { slack_mcp_key: "" });
  const address = fields.read("slack_mcp_url");
  // A stored key never goes to another address.
  const keepsKey =
    address === named(attempt.settings, "slack_mcp_url")?.value &&
    named(attempt.settings, "slack_mcp_key")?.value === MASK;
  const values = choose("slack_mcp_url", {
    slack_mcp_url: address,
    slack_mcp_key: fields.read("slack_mcp_key").trim() || (keepsKey ? MASK : ""),
    ...fields.changed("slack_user_id"),
  });
  return (
    <SourceForm attempt={attempt} values={address.trim() !== "" && values}>
      <Labelled
        label="Address"
        placeholder="http://127.0.0.1:13080/mcp"
        help="Streamable HTTP: https, or http on this computer."
        {...fields.field("slack_mcp_url")}
      />
      <Labelled
        label="Key"
        type="password"
        placeholder={keepsKey ? "Unchanged" : undefined}
        help="The bearer token that the server asks for, if it does."
        {...fields.field("slack_mcp_key")}
      />
      <MemberId fields={fields} />
    </SourceForm>
  );
}
