import { useMutation, useQuery } from "@tanstack/react-query";
import { onDesktop, setStartAtLogin, startsAtLogin } from "../api/desktop";
import type { Overview, Setting } from "../api/generated";
import { aboutQuery, settingsQuery } from "../api/queries";
import { Fold } from "../parts/Fold";
import { Checkbox } from "../parts/inputs";
import { Problem } from "../parts/notes";
import { Page } from "../parts/Page";
import page from "../parts/page.module.css";
import { capitalised } from "../parts/words";
import { DigestField } from "./DigestField";
import { ChoiceField, Field, TextField, useSetting } from "./fields";
import styles from "./Settings.module.css";
import { Sources } from "./Sources";
import { named } from "./values";

/** What has a control of its own. Every other setting gets a text field under Advanced. */
const BASIC = [
  "paused",
  "poll_interval_secs",
  "answer_within_hours",
  "notify",
  "quiet_hours",
  "digest_destination",
];

const labels: Record<string, string> = {
  slack_token: "Token",
  slack_cookie: "Cookie",
  slack_api_url: "Slack API address",
  slack_mcp_command: "MCP server",
  slack_mcp_args: "MCP arguments",
  slack_mcp_env: "MCP environment",
  channels: "Channel list",
  workspace_url: "Workspace address",
  slack_user_id: "Your member id",
  slack_login: "Your login",
  backfill_hours: "First poll, in hours",
  recheck_days: "Re-check threads, in days",
  recheck_max_per_cycle: "Threads a poll",
  answer_within_hours_by_channel: "Overdue after, by channel",
  digest_schedule: "Digest schedule, as cron",
};

const intervals = {
  60: "Every minute",
  120: "Every 2 minutes",
  300: "Every 5 minutes",
  900: "Every 15 minutes",
  1800: "Every 30 minutes",
  3600: "Every hour",
};
const patience = { 1: "1 hour", 2: "2 hours", 4: "4 hours", 8: "8 hours", 24: "1 day", 48: "2 days" };
const destinations = { dashboard: "A notification", self_dm: "A Slack DM to yourself" };
const notices = {
  urgent: "A new P0 or P1",
  mention: "You are mentioned",
  overdue: "A question is overdue",
  digest: "The digest is ready",
  login: "Slack’s login is lost",
};

export function Settings({ overview }: { overview: Overview }) {
  const { data: settings, error, refetch } = useQuery(settingsQuery);
  const about = useQuery(aboutQuery).data;
  return (
    <Page title="Settings">
      <h2 className={styles.section}>Slack</h2>
      <Sources overview={overview} />
      <div className={styles.rest}>
        <Problem problem={error} retry={refetch} />
      </div>
      {settings && <Basics settings={settings} overview={overview} />}
      {settings && (
        <div className={styles.rest}>
          <Fold title="Advanced">
            {settings
              .filter(({ key }) => !BASIC.includes(key))
              .map((setting) => (
                <TextField
                  key={setting.key}
                  setting={setting}
                  label={labels[setting.key] ?? capitalised(setting.key.replaceAll("_", " "))}
                />
              ))}
          </Fold>
        </div>
      )}
      {about && (
        <p className={`${styles.rest} ${page.meta}`}>
          Slack Radar {about.version} · Your files are in {about.home}
        </p>
      )}
    </Page>
  );
}

function Basics({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const interval = named(settings, "poll_interval_secs");
  const within = named(settings, "answer_within_hours");
  const notify = named(settings, "notify");
  const quiet = named(settings, "quiet_hours");
  const schedule = named(settings, "digest_schedule");
  const destination = named(settings, "digest_destination");
  return (
    <>
      <h2 className={styles.section}>Watching</h2>
      {interval && (
        <ChoiceField
          setting={interval}
          label="Poll"
          help="How often Slack is read."
          options={intervals}
          spell={(seconds) => `Every ${seconds} seconds`}
        />
      )}
      {within && (
        <ChoiceField
          setting={within}
          label="Overdue after"
          help="How long a question may wait for an answer."
          options={patience}
          spell={(hours) => `${hours} hours`}
        />
      )}
      {onDesktop() && <StartAtLogin />}
      <h2 className={styles.section}>Notifications</h2>
      {notify && <Notices setting={notify} />}
      {quiet && <TextField setting={quiet} label="Quiet hours" help="Such as 22:00-07:00." example="None" />}
      <h2 className={styles.section}>Digest</h2>
      {schedule && <DigestField setting={schedule} next={overview.next_digest_at} />}
      {destination && <ChoiceField setting={destination} label="Deliver as" options={destinations} />}
    </>
  );
}

function Notices({ setting }: { setting: Setting }) {
  const { value, save, outcome } = useSetting(setting);
  const chosen = value.split(", ").filter(Boolean);
  const toggle = (kind: string) =>
    chosen.includes(kind) ? chosen.filter((other) => other !== kind) : [...chosen, kind];
  return (
    <Field label="Notify me when" help="Several at once are folded into one." {...outcome}>
      <fieldset className={styles.notices} aria-label="Notify me when">
        {Object.entries(notices).map(([kind, label]) => (
          <Checkbox key={kind} checked={chosen.includes(kind)} onChange={() => save(toggle(kind).join(", "))}>
            {label}
          </Checkbox>
        ))}
      </fieldset>
    </Field>
  );
}

function StartAtLogin() {
  // The tray's menu changes it too, so it is read again with everything else.
  const state = useQuery({ queryKey: ["start_at_login"], queryFn: startsAtLogin, gcTime: 0 });
  const change = useMutation({ mutationFn: setStartAtLogin, onSettled: () => state.refetch() });
  return (
    <Field
      label="Start at login"
      help="Starts in the tray, with no window."
      problem={change.error ?? state.error}
      saved={change.isSuccess}
    >
      <input
        type="checkbox"
        aria-label="Start at login"
        checked={change.isPending ? change.variables : (state.data ?? false)}
        onChange={(event) => change.mutate(event.target.checked)}
      />
    </Field>
  );
}
