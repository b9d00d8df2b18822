import { Check } from "lucide-react";
import {
  type ChangeEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import type { RadarError, Setting } from "../api/generated";
import { useChangeSettings } from "../api/queries";
import { asTyped } from "../api/settings";
import { Input, Lines, Select } from "../parts/inputs";
import { Problem } from "../parts/notes";
import { toastProblem } from "../parts/toast";
import { useMounted } from "../parts/useMounted";
import styles from "./Settings.module.css";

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
    <div ref={field} className={styles.field} data-where={label}>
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

type Control = HTMLInputElement | HTMLTextAreaElement;

/** Saves on Enter and on leaving. A refused value stays in the field, to be mended. */
export function useTyping({ value, save, outcome, reset }: ReturnType<typeof useSetting>) {
  const [typed, setTyped] = useState<string>();
  function commit() {
    if (typed === undefined || typed === value) return;
    save(typed, () => setTyped((now) => (now === typed ? undefined : now)));
  }
  const control = {
    "aria-invalid": outcome.problem !== null,
    value: typed ?? value,
    onChange(event: ChangeEvent<Control>) {
      setTyped(event.target.value);
      reset();
    },
    onBlur: commit,
    onKeyDown(event: KeyboardEvent<Control>) {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) commit();
      if (event.key !== "Escape" || typed === undefined) return;
      // This Esc only drops what was typed: leaving the field too would save it.
      event.preventDefault();
      setTyped(undefined);
      reset();
    },
  };
  return { control, isTyped: typed !== undefined };
}

export function TextField({
  setting,
  label,
  help = setting.help,
  example,
  workspace,
}: Props & { example?: string }) {
  const state = useSetting(setting, workspace);
  const { control, isTyped } = useTyping(state);
  const helpId = useId();
  return (
    <Field label={label} help={<span id={helpId}>{help}</span>} {...state.outcome}>
      <Input
        name={setting.key}
        aria-label={label}
        aria-describedby={helpId}
        type={setting.secret && isTyped ? "password" : "text"}
        placeholder={example ?? (asTyped({ value: setting.default }) || "Not set")}
        onFocus={(event) => setting.secret && event.target.select()}
        {...control}
      />
    </Field>
  );
}

/** For a text of several lines, in which Enter begins a line. */
export function LinesField({ setting, label, help, example }: Props & { example: string }) {
  const state = useSetting(setting);
  const { control } = useTyping(state);
  return (
    <Field label={label} help={help} {...state.outcome}>
      <Lines name={setting.key} aria-label={label} dir="auto" rows={3} placeholder={example} {...control} />
    </Field>
  );
}

/** For a setting that is yes or no. */
export function SwitchField({ setting, label, help }: Props) {
  const { value, save, outcome } = useSetting(setting);
  const helpId = useId();
  return (
    <Field label={label} help={<span id={helpId}>{help}</span>} {...outcome}>
      <input
        type="checkbox"
        name={setting.key}
        aria-label={label}
        aria-describedby={helpId}
        checked={value === "true"}
        onChange={(event) => save(String(event.target.checked))}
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
