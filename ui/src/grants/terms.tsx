// The fields that bound a grant. Each hook gives its controls, and a value unless they are amiss.

import { useState } from "react";
import type { GrantTerms } from "../api/generated";
import { Labelled, LabelledSelect } from "../parts/Labelled";
import { figure } from "../parts/locale";
import { HOUR } from "../parts/time";

const CAP = 200;
const MAX_CAP = 10_000;

export function useLimit(label: string, what: string, initial: number, max: number) {
  const [typed, setTyped] = useState(String(initial));
  const number = Number(typed);
  const value = Number.isInteger(number) && number >= 1 && number <= max ? number : undefined;
  const field = (
    <Labelled
      label={label}
      help={value ? what : `A number from 1 to ${figure(max)}.`}
      inputMode="numeric"
      aria-invalid={!value}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
  return { field, value };
}

/** `spans` names each choice by its hours. */
export function useTerms(spans: Record<number, string>, initialHours: number) {
  const [hours, setHours] = useState(String(initialHours));
  const { field, value: cap } = useLimit("Cap", "Messages and reactions.", CAP, MAX_CAP);
  const fields = (
    <>
      <LabelledSelect label="Lasts" value={hours} options={spans} onChange={setHours} />
      {field}
    </>
  );
  // The span runs from the click, however long the dialog has stood open.
  const fromNow = (): GrantTerms => ({
    expires_at: new Date(Date.now() + Number(hours) * HOUR).toISOString(),
    cap,
  });
  return { fields, fromNow: cap !== undefined && fromNow };
}
