import { useState } from "react";
import { Button } from "../parts/Button";
import { Select } from "../parts/inputs";
import { DAYS, timeOfDay, toCron, WEEK_FROM_MONDAY, type Weekly } from "./schedule";
import styles from "./WeeklyPicker.module.css";

const HALF_HOURS = Array.from({ length: 48 }, (_, index) => index * 30);

type Props = { of: string; weekly: Weekly; onChange: (cron: string) => void };

/** The days and the time of a schedule. `of` begins the names of its controls. */
export function WeeklyPicker({ of, weekly, onChange }: Props) {
  // With no day chosen there is no schedule to keep the time in.
  const [keptMinutes, setKeptMinutes] = useState<number>();
  const { days } = weekly;
  const minutes = days.length > 0 ? weekly.minutes : (keptMinutes ?? weekly.minutes);
  const times = [...HALF_HOURS, minutes].map((time) => [time, timeOfDay(time)]);
  function change(minutes: number, days: number[]) {
    setKeptMinutes(minutes);
    onChange(toCron({ minutes, days }));
  }

  return (
    <>
      <fieldset className={styles.days} aria-label={`${of} days`}>
        {WEEK_FROM_MONDAY.map((day) => (
          <Button
            key={day}
            aria-label={DAYS[day]}
            aria-pressed={days.includes(day)}
            onClick={() =>
              change(minutes, days.includes(day) ? days.filter((other) => other !== day) : [...days, day])
            }
            data-short={DAYS[day]?.slice(0, 2)}
          />
        ))}
      </fieldset>
      <Select<string>
        aria-label={`${of} time`}
        value={String(minutes)}
        options={Object.fromEntries(times)}
        onChange={(time) => change(Number(time), days)}
      />
    </>
  );
}
