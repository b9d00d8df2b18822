import type { Overview, Setting } from "../../api/generated";
import { asTyped, named } from "../../api/settings";
import { isCrewOn } from "../../shell/crew";
import { ChoiceField, TextField } from "../fields";
import styles from "../Settings.module.css";

export const AUTO_KEYS = ["auto_start", "auto_people", "auto_hours"];

export function Auto({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const [auto, people, hours] = AUTO_KEYS.map((key) => named(settings, key));
  if (!auto) return null;
  const lack =
    (!overview.sessions.is_set_up && "a coding agent is set up") ||
    (!isCrewOn(overview) && "the crew is on") ||
    (asTyped(people) === "" && "you list somebody");
  const held = auto.value === true && lack ? ` Nothing starts until ${lack}.` : "";
  return (
    <section aria-label="Watch or Auto">
      <h2 className={styles.section}>Watch or Auto</h2>
      <ChoiceField
        setting={auto}
        label="When you are mentioned"
        help={`Auto starts one session at a time, under the daily cap, and in plan mode unless Unattended is on.${held}`}
        options={{ false: "Watch: only show it", true: "Auto: start a session" }}
      />
      {people && (
        <TextField
          setting={people}
          label="Whose mention starts one"
          help="Member ids or profile links. A name will not do, since anybody can take it."
          example="Nobody"
        />
      )}
      {hours && (
        <TextField
          setting={hours}
          label="Active hours"
          help="Such as Mon-Fri 09:00-17:00."
          example="Any time"
        />
      )}
    </section>
  );
}
