import type { Overview, Setting } from "../../api/generated";
import { named } from "../../api/settings";
import { useNow } from "../../parts/time";
import { grantOf } from "../../shell/grant";
import { ChoiceField, LinesField, SwitchField } from "../fields";
import styles from "../Settings.module.css";

export const UNATTENDED_KEYS = [
  "unattended",
  "unattended_level",
  "unattended_network",
  "known_hosts",
  "build_commands",
  "gate_model",
  "gate_rules",
];

const RISK =
  "People who can post in Slack can steer an agent that edits files and runs the listed build commands as you, and the app pushes the result.";
const levels = { green: "Green: reads", yellow: "Yellow: reads and writes" };
const networks = { never: "Never", known: "Known hosts", any: "Any host" };

export function Unattended({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const now = useNow();
  const [on, level, network, hosts, commands, model, rules] = UNATTENDED_KEYS.map((key) =>
    named(settings, key),
  );
  if (!on) return null;
  return (
    <section aria-label="Unattended">
      <h2 className={styles.section}>Unattended</h2>
      <SwitchField
        setting={on}
        label="Work without asking"
        help={
          <>
            <strong>{RISK}</strong>{" "}
            {overview.sessions.unattended
              ? grantOf(overview, now).why
              : "It holds only while the crew is on and Slack is polled."}
          </>
        }
      />
      {level && (
        <ChoiceField
          setting={level}
          label="Allowed unasked"
          help="Inside the session’s worktree. All else is red, and is asked."
          options={levels}
        />
      )}
      {network && (
        <ChoiceField
          setting={network}
          label="Network"
          help={
            network.value === "any"
              ? "A session may send your code to any address, unasked."
              : "What a session may reach unasked."
          }
          options={networks}
        />
      )}
      {hosts && (
        <LinesField
          setting={hosts}
          label="Known hosts"
          help="One a line, such as *.example.com or GET,POST api.example.com/v1/*."
          example="docs.rs"
        />
      )}
      {commands && (
        <LinesField
          setting={commands}
          label="Build and test commands"
          help="One owner/name=COMMAND a line; a * at its end stands for more arguments. They count as yellow, and run whatever code the session wrote."
          example="acme/app=cargo test *"
        />
      )}
      {model && (
        <SwitchField
          setting={model}
          label="Ask the crew’s model"
          help="About a command that the gate does not understand. If the model fails, the command is red."
        />
      )}
      {rules && model?.value === true && (
        <LinesField
          setting={rules}
          label="Your rules for that model"
          help="Up to 8,000 characters."
          example="Never allow a database migration."
        />
      )}
    </section>
  );
}
