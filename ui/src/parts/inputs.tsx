import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./inputs.module.css";

const verbatim = { autoComplete: "off", autoCapitalize: "off", autoCorrect: "off", spellCheck: false };

export function Input({ className = "", ...rest }: ComponentProps<"input">) {
  return <input {...verbatim} {...rest} className={`${styles.input} ${className}`} />;
}

export function Lines(props: ComponentProps<"textarea">) {
  return <textarea {...verbatim} rows={2} {...props} className={styles.input} />;
}

type SelectProps<Value extends string> = Omit<ComponentProps<"select">, "value" | "onChange"> & {
  value: Value;
  options: Partial<Record<Value, string>>;
  onChange: (value: Value) => void;
};

export function Select<Value extends string>({ options, onChange, className, ...rest }: SelectProps<Value>) {
  return (
    <span className={`${styles.select} ${className ?? ""}`}>
      <select {...rest} onChange={(event) => onChange(event.target.value as Value)}>
        {Object.entries<string | undefined>(options).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}

export function Checkbox({ children, ...rest }: ComponentProps<"input">) {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...rest} />
      {children}
    </label>
  );
}
