import { useState } from "react";
import { Input, Lines } from "../../parts/inputs";
import type { Changing } from "./config";

type Props = Changing<string[]> & { label: string; placeholder: string };

/** Texts parted by commas, or by lines where one of them holds a comma. */
export function ListInput({ label, placeholder, value, onChange }: Props) {
  const [typed, setTyped] = useState<{ text: string; byLines: boolean; gave: string[] }>();
  // What was typed stays as it is, with its last comma, for as long as it stands for the value.
  const own = typed && JSON.stringify(typed.gave) === JSON.stringify(value) ? typed : undefined;
  const byLines = own?.byLines ?? value.some((part) => part.includes(","));
  const Field = byLines ? Lines : Input;
  function change({ target: { value: text } }: { target: { value: string } }) {
    const parts = text.split(byLines ? "\n" : ",").map((part) => part.trim());
    // A space at the edge of a term that came from JSON is meant.
    const gave = parts.filter(Boolean).map((part) => value.find((old) => old.trim() === part) ?? part);
    setTyped({ text, byLines, gave });
    onChange(gave);
  }
  return (
    <Field
      aria-label={label}
      title={`${label}, ${byLines ? "one a line" : "parted by commas"}`}
      placeholder={placeholder}
      value={own?.text ?? value.join(byLines ? "\n" : ", ")}
      onChange={change}
    />
  );
}
