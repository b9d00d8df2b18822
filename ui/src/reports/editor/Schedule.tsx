import { useState } from "react";
import { Button } from "../../parts/Button";
import { Input } from "../../parts/inputs";
import page from "../../parts/page.module.css";
import { fromCron } from "../../settings/schedule";
import { WeeklyPicker } from "../../settings/WeeklyPicker";
import { type Changing, cronOf, unlessEmpty } from "./config";

type Props = Changing<unknown> & { of: string; showJson: () => void };

export function Schedule({ of, value, onChange, showJson }: Props) {
  // The field must not turn into the picker under the fingers.
  const [isTyped, setTyped] = useState(false);
  const cron = cronOf(value);
  const weekly = cron === undefined || isTyped ? undefined : fromCron(cron);
  return (
    <fieldset>
      <legend>{of} on</legend>
      <div className={page.inline}>
        {weekly && <WeeklyPicker of={of} weekly={weekly} onChange={(cron) => onChange(unlessEmpty(cron))} />}
        {weekly?.days.length === 0 && <span className={page.meta}>Only by hand, until you pick a day.</span>}
        {!weekly && cron !== undefined && (
          <Input
            aria-label={`${of} schedule, as cron`}
            value={cron}
            onChange={(event) => {
              setTyped(true);
              onChange(unlessEmpty(event.target.value));
            }}
          />
        )}
        {cron === undefined && (
          <>
            <code>{JSON.stringify(value)}</code>
            <Button small onClick={showJson}>
              Edit in JSON
            </Button>
          </>
        )}
      </div>
    </fieldset>
  );
}
