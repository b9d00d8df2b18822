import { useMutation, useQuery } from "@tanstack/react-query";
import { onDesktop, setStartAtLogin, startsAtLogin } from "../api/desktop";
import type { Ability, Overview, Setting } from "../api/generated";
import { named } from "../api/settings";
import { Checkbox } from "../parts/inputs";
import { Hint } from "../parts/notes";
import { lacks, ownConnections, titleOf } from "../shell/workspaces";
import { DigestField } from "./DigestField";
import { ChoiceField, Field, TextField, useSetting } from "./fields";
import styles from "./Settings.module.css";
import { Triage } from "./Triage";
import { Turns } from "./Turns";

const intervals = {
  60: "Every minute",
  120: "Every 2 minutes",
  300: "Every 5 minutes",
  900: "Every 15 minutes",
  1800: "Every 30 minutes",
  3600: "Every hour",
};
const notices = {
  card: "A session waits for you",
  urgent: "A new P0 or P1",
  mention: "You are mentioned",
  deadline: "An answer is nearly due",
  overdue: "A question is overdue",
  promise: "A promise of yours is due",
  watch: "A watch has a hit or a report",
  digest: "The digest is ready",
  login: "Slack’s login is lost",
};

export function Basics({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const interval = named(settings, "poll_interval_secs");
  const anywhere = named(settings, "mentions_anywhere");
  const shortcut = named(settings, "shortcut");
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
      {anywhere && <MentionsAnywhere setting={anywhere} overview={overview} />}
      {!overview.sample && <Triage settings={settings} />}
      <Turns settings={settings} />
      <h2 className={styles.section}>Opening the app</h2>
      {onDesktop() && <StartAtLogin />}
      {shortcut && (
        <TextField
          setting={shortcut}
          label="Shortcut"
          help="Opens the Board from any program. Write the keys out, such as Ctrl+Alt+R, or “off”."
        />
      )}
      <h2 className={styles.section}>Notifications</h2>
      {notify && <Notices setting={notify} />}
      {quiet && <TextField setting={quiet} label="Quiet hours" help="Such as 22:00-07:00." example="None" />}
      <h2 className={styles.section}>Digest</h2>
      {schedule && <DigestField setting={schedule} next={overview.next_digest_at} />}
      {destination && <Destination setting={destination} overview={overview} />}
    </>
  );
}

/** Whether no workspace can do this, and why each cannot that cannot. */
function whoCannot(overview: Overview, ability: Ability) {
  const all = ownConnections(overview);
  const unable = all.filter((connection) => lacks(connection, ability));
  const reasons = unable.map(
    (it) => `${all.length > 1 ? `Not in ${titleOf(it)}` : "Not with this source"}: ${lacks(it, ability)}`,
  );
  return { noneCan: all.length > 0 && unable.length === all.length, why: reasons.join(" ") };
}

function MentionsAnywhere({ setting, overview }: { setting: Setting; overview: Overview }) {
  const { value, save, outcome } = useSetting(setting);
  const { noneCan, why } = whoCannot(overview, "search");
  const help = `Finds mentions of you and your groups outside the watched channels. ${why}`;
  return (
    <Field label="Mentions anywhere" help={<Hint text={help} />} {...outcome}>
      <input
        type="checkbox"
        aria-label="Mentions anywhere"
        checked={value === "true" && !noneCan}
        disabled={noneCan}
        onChange={(event) => save(String(event.target.checked))}
      />
    </Field>
  );
}

function Destination({ setting, overview }: { setting: Setting; overview: Overview }) {
  const { noneCan, why } = whoCannot(overview, "self_dm");
  const dm = "A Slack DM to yourself";
  return (
    <ChoiceField
      setting={setting}
      label="Deliver as"
      help={why && <Hint text={`A Slack DM is possible only with some sources. ${why}`} />}
      options={{ dashboard: "A notification", ...(noneCan ? {} : { self_dm: dm }) }}
      spell={() => dm}
    />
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
