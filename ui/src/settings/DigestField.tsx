import { useState } from "react";
import type { Setting, Time } from "../api/generated";
import { Button } from "../parts/Button";
import { Select } from "../parts/inputs";
import { clock, moment, useNow } from "../parts/time";
import { Field, TextField, useSetting } from "./fields";
import styles from "./Settings.module.css";
import { fromCron, toCron } from "./schedule";

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const HALF_HOURS = Array.from({ length: 48 }, (_, index) => index * 30);

export function DigestField({ setting, next }: { setting: Setting; next: Time | null }) {
  const { value, save, outcome } = useSetting(setting);
  const now = useNow();
  // With no day chosen there is no schedule to keep the time in.
  const [keptMinutes, setKeptMinutes] = useState<number>();
  const weekly = fromCron(value);
  if (!weekly) return <TextField setting={setting} label="Digest schedule" />;

  const { days } = weekly;
  const minutes = days.length > 0 ? weekly.minutes : (keptMinutes ?? weekly.minutes);
  const times = [...HALF_HOURS, minutes].map((time) => [time, clock(new Date(2001, 0, 1, 0, time))]);
  function change(minutes: number, days: number[]) {
    setKeptMinutes(minutes);
    save(toCron({ minutes, days }));
  }

  return (
    <Field
      label="When"
      help={days.length === 0 ? "No digest until you pick a day." : next && `Next: ${moment(next, now)}.`}
      {...outcome}
    >
      <fieldset className={styles.days} aria-label="Digest days">
        {[1, 2, 3, 4, 5, 6, 0].map((day) => (
          <Button
            key={day}
            aria-label={DAYS[day]}
            aria-pressed={days.includes(day)}
            onClick={() =>
              change(minutes, days.includes(day) ? days.filter((other) => other !== day) : [...days, day])
            }
          >
            {DAYS[day]?.slice(0, 2)}
          </Button>
        ))}
      </fieldset>
      <Select<string>
        aria-label="Digest time"
        value={String(minutes)}
        options={Object.fromEntries(times)}
        onChange={(time) => change(Number(time), days)}
      />
    </Field>
  );
}
