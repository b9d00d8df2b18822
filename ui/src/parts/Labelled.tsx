import { type ComponentProps, type ReactNode, useId } from "react";
import { Input, Lines, Select } from "./inputs";
import styles from "./Labelled.module.css";

type Words = { label: string; help?: ReactNode };

export function Labelled({ label, help, ...rest }: ComponentProps<"input"> & Words) {
  return <Frame {...{ label, help }} control={(naming) => <Input {...naming} {...rest} />} />;
}

export function LabelledLines({ label, help, ...rest }: ComponentProps<"textarea"> & Words) {
  return <Frame {...{ label, help }} control={(naming) => <Lines {...naming} {...rest} />} />;
}

export function LabelledSelect({ label, help, ...rest }: ComponentProps<typeof Select<string>> & Words) {
  return <Frame {...{ label, help }} control={(naming) => <Select {...naming} {...rest} />} />;
}

function Frame({ label, help, control }: Words & { control: (naming: object) => ReactNode }) {
  const id = useId();
  return (
    <div className={styles.labelled}>
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-label": label, "aria-describedby": help ? `${id}-help` : undefined })}
      {help && <p id={`${id}-help`}>{help}</p>}
    </div>
  );
}
