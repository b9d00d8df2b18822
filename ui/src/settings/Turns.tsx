import { useQuery } from "@tanstack/react-query";
import type { Setting } from "../api/generated";
import { triageQuery } from "../api/queries";
import { asList, asTyped, named } from "../api/settings";
import { ChoiceField, TextField } from "./fields";
import styles from "./Settings.module.css";

export const TURN_KEYS = [
  "team",
  "answer_within_hours",
  "answer_within_hours_by_channel",
  "working_hours",
  "round_the_clock_channels",
];

const patience = { 1: "1 hour", 2: "2 hours", 4: "4 hours", 8: "8 hours", 24: "24 hours", 48: "48 hours" };

export function Turns({ settings }: { settings: Setting[] }) {
  const [team, within, byChannel, hours, always] = TURN_KEYS.map((key) => named(settings, key));
  const listed = asList(team);
  const { data } = useQuery({ ...triageQuery, enabled: listed.length > 0 });
  const strangers = listed.filter((name) => data?.strangers.includes(name));
  const advice =
    strangers.length > 0
      ? `Nobody who has written so far is called ${strangers.join(" or ")}. Give the name that a message shows here.`
      : "Give @names, member ids or profile links, parted by commas.";
  return (
    <>
      <h2 className={styles.section}>Whose turn</h2>
      {team && (
        <TextField
          setting={team}
          label="Your team"
          help={`Only their answer or yours ends a wait. ${advice}`}
          example="Anybody"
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
      {byChannel && (
        <TextField
          setting={byChannel}
          label="Overdue after, by channel"
          help="In hours, such as #support=1, #ideas=24."
          example="The same everywhere"
        />
      )}
      {hours && (
        <TextField
          setting={hours}
          label="Working hours"
          help="Only these count towards a deadline. Such as Mon-Fri 09:00-17:00."
          example="Round the clock"
        />
      )}
      {always && asTyped(hours) !== "" && (
        <TextField
          setting={always}
          label="Round the clock in"
          help="Channels where nights and weekends count too, such as #outages."
          example="No channel"
        />
      )}
    </>
  );
}
