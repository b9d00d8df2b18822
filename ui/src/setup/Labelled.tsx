import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "../parts/inputs";
import styles from "./Setup.module.css";

type Props = ComponentProps<"input"> & { label: string; help?: ReactNode };

export function Labelled({ label, help, ...rest }: Props) {
  const id = useId();
  return (
    <div className={styles.labelled}>
      <label htmlFor={id}>{label}</label>
      <Input id={id} aria-label={label} aria-describedby={help ? `${id}-help` : undefined} {...rest} />
      {help && <p id={`${id}-help`}>{help}</p>}
    </div>
  );
}
