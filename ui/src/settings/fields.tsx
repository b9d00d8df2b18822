import { Check } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { RadarError, Setting } from "../api/generated";
import { useChangeSettings } from "../api/queries";
import { Input, Select } from "../parts/inputs";
import { Problem } from "../parts/notes";
import { useMounted } from "../parts/useMounted";
import { toastProblem } from "../shell/toast";
import styles from "./Settings.module.css";
import { asTyped } from "./values";

type FieldProps = {
  label: string;
  help?: ReactNode;
  problem?: RadarError | null;
  saved?: boolean;
  children: ReactNode;
};

export function Field({ label, help, problem, saved, children }: FieldProps) {
  const field = useRef<HTMLDivElement>(null);
  const refused = problem?.code === "bad_setting";
  useEffect(() => {
    if (refused) field.current?.scrollIntoView({ block: "nearest" });
  }, [refused]);
  return (
    <div ref={field} className={styles.field}>
      <div>
        <h3>
          {label}
          <span role="status">
            {saved && (
              <>
                <Check aria-hidden /> Saved
              </>
            )}
          </span>
        </h3>
        {help && <p className={styles.help}>{help}</p>}
      </div>
      <div className={styles.control}>{children}</div>
      <Problem problem={problem} />
    </div>
  );
}

/** One setting, which shows a new value from the moment that it is chosen. */
export function useSetting(setting: Setting, workspace?: string) {
  const change = useChangeSettings(workspace);
  const mounted = useMounted();
  return {
    value: (change.isPending ? change.variables[setting.key] : undefined) ?? asTyped(setting),
    save: (value: string, onSuccess?: () => void) =>
      change
        .mutateAsync({ [setting.key]: value })
        .then(onSuccess, (problem) => mounted.current || toastProblem(problem)),
    outcome: { problem: change.error, saved: change.isSuccess },
    reset: change.reset,
  };
}

type Props = { setting: Setting; label: string; help?: ReactNode; workspace?: string };

/** Saves on Enter and on leaving. A refused value stays in the field, to be mended. */
export function TextField({
  setting,
  label,
  help = setting.help,
  example,
  workspace,
}: Props & { example?: string }) {
  const { value, save, outcome, reset } = useSetting(setting, workspace);
  const [typed, setTyped] = useState<string>();
  const helpId = useId();
  function commit() {
    if (typed === undefined || typed === value) return;
    save(typed, () => setTyped((now) => (now === typed ? undefined : now)));
  }
  return (
    <Field label={label} help={<span id={helpId}>{help}</span>} {...outcome}>
      <Input
        name={setting.key}
        aria-label={label}
        aria-describedby={helpId}
        aria-invalid={outcome.problem !== null}
        type={setting.secret && typed !== undefined ? "password" : "text"}
        placeholder={example ?? (asTyped({ value: setting.default }) || "Not set")}
        value={typed ?? value}
        onFocus={(event) => setting.secret && event.target.select()}
        onChange={(event) => {
          setTyped(event.target.value);
          reset();
        }}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (event.key !== "Escape" || typed === undefined) return;
          // This Esc only drops what was typed: leaving the field too would save it.
          event.preventDefault();
          setTyped(undefined);
          reset();
        }}
      />
    </Field>
  );
}

type ChoiceProps = Props & { options: Record<string, string>; spell?: (value: string) => string };

/** `spell` names a value that was set elsewhere and is not among the options. */
export function ChoiceField({ setting, label, help, options, spell = String }: ChoiceProps) {
  const { value, save, outcome } = useSetting(setting);
  return (
    <Field label={label} help={help} {...outcome}>
      <Select
        name={setting.key}
        aria-label={label}
        value={value}
        options={{ ...options, [value]: options[value] ?? spell(value) }}
        onChange={save}
      />
    </Field>
  );
}
