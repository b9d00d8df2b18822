import { useState } from "react";
import { call } from "../api/client";
import type { Ability, ConnectionStatus, Coverage, State } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { Fold } from "../parts/Fold";
import { Caution, Dot, Hint, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { lag, useNow } from "../parts/time";
import { capitalised, count } from "../parts/words";
import { LiveState } from "../shell/LiveState";
import { setUp } from "../shell/place";
import { toneOf } from "../shell/polling";
import { titleOf } from "../shell/workspaces";
import { AppToken } from "./AppToken";
import styles from "./Settings.module.css";

const NAMED_CHANNELS = 12;

const sources = { token: "Token", mcp: "MCP server", slacrawl: "slacrawl" };
const states: Partial<Record<State, string>> = {
  no_channels: "No channel picked",
  starting: "First poll",
  rate_limited: "Rate-limited",
  server_missing: "Server not installed",
  stale: "Not syncing",
  failing: "Not read in full",
};
const abilities: Record<Ability, string> = {
  latest_reply: "see at once which threads moved",
  paging: "reach back any distance",
  list_channels: "list channels",
  post: "send replies",
  post_as_owner: "reply under your name",
  self_dm: "send the digest as a DM",
  search: "find mentions in other channels",
  groups: "see mentions of your groups",
  files: "show images and recordings",
};

type Props = { connection: ConnectionStatus; channels: Coverage[]; several: boolean };

export function Workspace({ connection, channels, several }: Props) {
  const { name, state, source, capabilities, user_name, behind_since, missing_scopes } = connection;
  const now = useNow();
  const check = useChange(() => call("check_connection", { workspace: name }));
  const [removing, setRemoving] = useState(false);
  const title = several ? titleOf(connection) : (connection.workspace_name ?? "Connection");
  const problem = check.error ?? (state === "rate_limited" ? null : connection.problem);
  const facts = [
    states[state] ?? capitalised(state.replace("_", " ")),
    behind_since && `${lag(behind_since, now)} behind`,
    `${capabilities?.title ?? sources[source]}${user_name ? `, as ${user_name}` : ""}`,
    name !== "default" && name !== title && `Named ${name}`,
  ];
  const labels = channels.slice(0, NAMED_CHANNELS).map(({ label }) => label);
  const others = channels.length - labels.length;

  return (
    <section className={styles.workspace} aria-label={title}>
      <header>
        <div>
          <h3>
            <bdi>{title}</bdi>
          </h3>
          <p className={styles.help}>
            <Dot tone={toneOf({ state, sample: false })} /> {facts.filter(Boolean).join(" · ")}
            <strong role="status">
              {check.isSuccess && !check.data.problem && !problem && " · The connection works"}
            </strong>
          </p>
        </div>
        <Button busy={check.isPending} onClick={() => check.mutate()}>
          Check connection
        </Button>
        <Button onClick={() => setUp("connect", name)}>Reconnect</Button>
        <Button onClick={() => setRemoving(true)}>Remove</Button>
      </header>
      <Problem problem={problem} />
      <LiveState live={connection.live} />
      {missing_scopes.length > 0 && (
        <Caution>
          The token lacks <Hint text={missing_scopes.map((scope) => `\`${scope}\``).join(", ")} />. Add{" "}
          {missing_scopes.length > 1 ? "them" : "it"} under your Slack app’s OAuth &amp; Permissions, and
          reinstall the app.
        </Caution>
      )}
      {capabilities && !connection.user_id && (
        <Caution>Mentions of you go unseen until your member id is set, under Advanced below.</Caution>
      )}
      {capabilities?.warnings.map((warning) => (
        <Caution key={warning}>
          <Hint text={warning} />
        </Caution>
      ))}
      <Lacks lacks={capabilities?.lacks ?? {}} open={check.isSuccess} />
      <footer>
        <div>
          <h4>Channels</h4>
          <p className={styles.help}>
            {labels.join(", ") || "None is watched yet."}
            {others > 0 && ` and ${count(others, "other")}`}
          </p>
        </div>
        <Button onClick={() => setUp("channels", name)}>Choose channels</Button>
      </footer>
      {source === "token" && <AppToken workspace={name} />}
      {removing && (
        <Confirm
          title={`Remove ${connection.workspace_name ?? "this workspace"}?`}
          verb="Remove and forget"
          run={() => call("remove_workspace", { workspace: name })}
          onClose={() => setRemoving(false)}
        >
          <p>
            Its polling stops, and its credentials and list of channels are forgotten. Its items stay in the
            Ledger.
          </p>
        </Confirm>
      )}
    </section>
  );
}

/** Abilities that are lacking for one reason stand together. */
function Lacks({ lacks, open }: { lacks: Partial<Record<Ability, string>>; open: boolean }) {
  const lacking = (Object.keys(abilities) as Ability[]).filter((ability) => lacks[ability] !== undefined);
  if (lacking.length === 0) return null;
  const list = new Intl.ListFormat("en", { type: "disjunction" });
  return (
    <Fold title="What this source cannot do" open={open}>
      <ul className={styles.lacks}>
        {[...new Set(lacking.map((ability) => lacks[ability] ?? ""))].map((why) => (
          <li key={why}>
            Cannot {list.format(lacking.filter((it) => lacks[it] === why).map((it) => abilities[it]))}.{" "}
            <span className={page.muted}>
              <Hint text={why} />
            </span>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
