import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./inputs.module.css";

export function Input({ className = "", ...rest }: ComponentProps<"input">) {
  return (
    <input
      autoComplete="off"
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      {...rest}
      className={`${styles.input} ${className}`}
    />
  );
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
