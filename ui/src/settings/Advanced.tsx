import { useQuery } from "@tanstack/react-query";
import type { Overview, Setting } from "../api/generated";
import { settingsQuery } from "../api/queries";
import { Fold } from "../parts/Fold";
import { Problem } from "../parts/notes";
import { capitalised } from "../parts/words";
import { ownConnections, titleOf } from "../shell/workspaces";
import { CREW_KEYS } from "./crew/Crew";
import { TextField } from "./fields";
import styles from "./Settings.module.css";
import { SESSION_KEYS } from "./sessions/SessionSettings";
import { TRIAGE_KEYS } from "./Triage";
import { TURN_KEYS } from "./Turns";

/** These have a control of their own, in Settings or in Connect. Every other setting gets a text field. */
const ELSEWHERE = [
  "paused",
  "poll_interval_secs",
  "mentions_anywhere",
  "retention_days",
  "notify",
  "quiet_hours",
  "shortcut",
  "digest_destination",
  "channels",
  "slack_token",
  "slack_cookie",
  "slack_app_token",
  "slack_api_url",
  "slack_mcp_command",
  "slack_mcp_args",
  "slack_mcp_env",
  "slack_mcp_url",
  "slack_mcp_key",
  "slacrawl_db",
  // Not `encoder`, which is where a folder is named.
  ...TRIAGE_KEYS.filter((key) => key !== "encoder"),
  ...TURN_KEYS,
  ...CREW_KEYS,
  ...SESSION_KEYS,
];
const OF_WORKSPACE = ["workspace_url", "slack_user_id", "slack_login"];

const labels: Record<string, string> = {
  workspace_url: "Workspace address",
  slack_user_id: "Your member id",
  slack_login: "Your login",
  backfill_hours: "First poll, in hours",
  recheck_days: "Re-check threads, in days",
  recheck_max_per_cycle: "Threads a poll",
  encoder: "Encoder: auto, off or a folder",
  digest_schedule: "Digest schedule, as cron",
};

export function Advanced({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const connections = ownConnections(overview);
  const shared = settings.filter(({ key }) => !ELSEWHERE.includes(key) && !OF_WORKSPACE.includes(key));
  return (
    <Fold title="Advanced">
      <Fields settings={shared} />
      {connections.length > 1 ? (
        connections.map((connection) => (
          <section key={connection.name} aria-label={`Advanced: ${titleOf(connection)}`}>
            <h2 className={styles.section}>{titleOf(connection)}</h2>
            <OfWorkspace workspace={connection.name} />
          </section>
        ))
      ) : (
        <OfWorkspace workspace={connections[0]?.name} />
      )}
    </Fold>
  );
}

function OfWorkspace({ workspace }: { workspace: string | undefined }) {
  const { data = [], error, refetch } = useQuery(settingsQuery(workspace));
  if (error) return <Problem problem={error} retry={refetch} />;
  return <Fields settings={data.filter(({ key }) => OF_WORKSPACE.includes(key))} workspace={workspace} />;
}

function Fields({ settings, workspace }: { settings: Setting[]; workspace?: string }) {
  return settings.map((setting) => (
    <TextField
      key={setting.key}
      setting={setting}
      workspace={workspace}
      label={labels[setting.key] ?? capitalised(setting.key.replaceAll("_", " "))}
    />
  ));
}
