import type { Overview, Setting } from "../../api/generated";
import { asTyped, asVariables, named } from "../../api/settings";
import { Fold } from "../../parts/Fold";
import { FULL_ACCESS_RISK, modes } from "../../session/words";
import crew from "../crew/Crew.module.css";
import { ChoiceField, LinesField, SwitchField, TextField } from "../fields";
import styles from "../Settings.module.css";
import { useHeading } from "../useHeading";
import { AUTO_KEYS, Auto } from "./Auto";
import { UNATTENDED_KEYS, Unattended } from "./Unattended";

const BASIC_KEYS = [
  "session_agent",
  "clones",
  "session_mode",
  "fix_ticket",
  "linear_command",
  "fix_review",
  "prompt_session",
];
const ACP_KEYS = ["acp_command", "acp_args", "acp_env"];
export const SESSION_KEYS = [...BASIC_KEYS, ...ACP_KEYS, ...UNATTENDED_KEYS, ...AUTO_KEYS];

const agents = { auto: "Automatic", claude: "Claude Code", acp: "An ACP agent", none: "None" };
const tickets = {
  none: "None",
  github: "A GitHub issue",
  linear: "Linear, by connector",
  "linear-bot": "Linear, by its bot",
};

export function SessionSettings({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const heading = useHeading("sessions");
  const [agent, clones, mode, ticket, linear, review, prompt] = BASIC_KEYS.map((key) => named(settings, key));
  if (!agent) return null;
  const lacking = overview.sessions.is_set_up ? "" : "None is set up, so a hand-off offers Copy task. ";
  return (
    <section aria-label="Coding sessions">
      <h2 ref={heading} className={`${styles.section} ${crew.heading}`} tabIndex={-1}>
        Coding sessions
      </h2>
      <ChoiceField
        setting={agent}
        label="Coding agent"
        help={`${lacking}Automatic takes your ACP agent, or else the crew’s Claude Code. The agent is sent the task and its Slack messages.`}
        options={agents}
      />
      {agent.value === "acp" && <AcpAgent settings={settings} />}
      {clones && (
        <LinesField
          setting={clones}
          label="Clones"
          help="One owner/name=FOLDER a line. Each session works in a git worktree of its own."
          example="acme/app=/home/you/code/app"
        />
      )}
      {mode && (
        <ChoiceField
          setting={mode}
          label="Sessions start in"
          help={mode.value === "full" ? FULL_ACCESS_RISK : "Each chat can change its own mode."}
          options={modes}
        />
      )}
      {ticket && (
        <ChoiceField
          setting={ticket}
          label="Ticket"
          help="Filed once, for a report that is real. The connector is your agent’s; for the bot you get a draft to send."
          options={tickets}
        />
      )}
      {linear && asTyped(ticket) === "linear-bot" && (
        <TextField
          setting={linear}
          label="Command of Linear’s bot"
          help="What stands before the ticket’s title in the draft."
        />
      )}
      {review && (
        <SwitchField
          setting={review}
          label="Review"
          help="A session reviews its own PR and resolves what it finds."
        />
      )}
      <div className={crew.folds}>
        {prompt && (
          <Fold title="Your addition to the prompt">
            <LinesField
              setting={prompt}
              label="Added to each session"
              help="It goes with the first prompt. Up to 8,000 characters."
              example="Keep commits small."
            />
          </Fold>
        )}
        {agent.value !== "acp" && (
          <Fold title="An agent that speaks the Agent Client Protocol">
            <AcpAgent settings={settings} />
          </Fold>
        )}
      </div>
      <Unattended settings={settings} overview={overview} />
      <Auto settings={settings} overview={overview} />
    </section>
  );
}

function AcpAgent({ settings }: { settings: Setting[] }) {
  const [command, args, env] = ACP_KEYS.map((key) => named(settings, key));
  return (
    <>
      {command && (
        <TextField
          setting={command}
          label="Program of the ACP agent"
          help="One executable, never run through a shell."
        />
      )}
      {args && (
        <TextField
          setting={args}
          label="Arguments of the ACP agent"
          help='Parted by commas, or as a JSON list such as ["--acp"].'
          example="None"
        />
      )}
      {env && (
        <LinesField
          setting={{ ...env, value: asVariables(env) }}
          label="Environment of the ACP agent"
          help="One NAME=value a line. Values are masked once saved."
          example="API_KEY=…"
        />
      )}
    </>
  );
}
