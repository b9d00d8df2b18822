import type { Setting } from "../../api/generated";
import { Input } from "../../parts/inputs";
import { Field, useSetting, useTyping } from "../fields";
import styles from "./Crew.module.css";
import { ALL_CHANNELS, type Channel, repositoriesOf, withRepositories } from "./lists";
import { Program } from "./Program";

/** One channel's part of `repositories`, as if it were a setting of its own. */
export function useRepositories(setting: Setting, channel: Channel, all: Channel[]) {
  const whole = useSetting(setting);
  const { control } = useTyping({
    ...whole,
    value: repositoriesOf(whole.value, channel),
    save: (typed, onSuccess) => whole.save(withRepositories(whole.value, channel, all, typed), onSuccess),
  });
  return { control, outcome: whole.outcome };
}

export function Repositories({ setting }: { setting: Setting }) {
  const { control, outcome } = useRepositories(setting, ALL_CHANNELS, []);
  return (
    <div className={styles.repositories}>
      <Field
        label="GitHub repositories"
        help="Optional. The Investigator searches them through your gh, so words from messages reach GitHub."
        {...outcome}
      >
        <Input aria-label="GitHub repositories" placeholder="owner/name, owner/other" {...control} />
      </Field>
      <Program id="gh" optional />
    </div>
  );
}
