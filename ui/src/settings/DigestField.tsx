import type { Setting, Time } from "../api/generated";
import { moment, useNow } from "../parts/time";
import { Field, TextField, useSetting } from "./fields";
import { fromCron } from "./schedule";
import { WeeklyPicker } from "./WeeklyPicker";

export function DigestField({ setting, next }: { setting: Setting; next: Time | null }) {
  const { value, save, outcome } = useSetting(setting);
  const now = useNow();
  const weekly = fromCron(value);
  if (!weekly) return <TextField setting={setting} label="Digest schedule" />;

  return (
    <Field
      label="When"
      help={
        weekly.days.length === 0 ? "No digest until you pick a day." : next && `Next: ${moment(next, now)}.`
      }
      {...outcome}
    >
      <WeeklyPicker of="Digest" weekly={weekly} onChange={save} />
    </Field>
  );
}
