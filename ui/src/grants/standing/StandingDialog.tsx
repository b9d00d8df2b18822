import { useState } from "react";
import { call } from "../../api/client";
import type { GrantTerms, StandingReplies } from "../../api/generated";
import { Checkbox } from "../../parts/inputs";
import { LabelledSelect } from "../../parts/Labelled";
import { Caution } from "../../parts/notes";
import { Granting } from "../Granting";
import styles from "../grants.module.css";
import { useLimit, useTerms } from "../terms";
import { type Answering, modes } from "./modes";

const spans = { 24: "1 day", 168: "7 days", 720: "30 days" };
const MAX_HOURLY_CAP = 100;

type Props = { standing: StandingReplies; name: string; mode: Answering; onClose: () => void };

export function StandingDialog({ standing, name, mode: chosen, onClose }: Props) {
  const { channel } = standing;
  const isGranted = !!standing.grant && !standing.grant.ended;
  // Arrow keys in the row open this at the first of the two, so the other must be within reach here.
  const [mode, setMode] = useState(chosen);
  const [trial, setTrial] = useState(true);
  const { fields, fromNow } = useTerms(spans, 168);
  const hourly = useLimit("Hourly cap", "The most in one hour.", standing.hourly_cap, MAX_HOURLY_CAP);
  const terms = trial ? (): GrantTerms => ({}) : fromNow;
  const run =
    hourly.value !== undefined &&
    terms &&
    (() => call("set_standing_replies", { channel, mode, trial, hourly_cap: hourly.value, terms: terms() }));

  return (
    <Granting
      title={`Standing replies in ${name}`}
      verb={trial ? "Start the trial" : "Grant"}
      run={run}
      onClose={onClose}
    >
      <LabelledSelect
        label="Mode"
        help="It answers only from the thread, the channel’s earlier answers and memory fit for it. It may react instead, or stay silent."
        value={mode}
        options={{ mentioned: modes.mentioned, relevant: modes.relevant }}
        onChange={(mode) => setMode(mode as Answering)}
      />
      <Checkbox name="trial" checked={trial} onChange={(event) => setTrial(event.target.checked)}>
        Trial for a week: send nothing, show what would be sent
      </Checkbox>
      <div className={styles.fields}>
        {!trial && fields}
        {hourly.field}
      </div>
      <Caution>
        {trial ? "A trial makes no grant, and turns itself off. With a grant, " : "With this grant, "}
        Slack Radar posts a model’s replies in <bdi>{name}</bdi> under your name, marked as automatic, without
        a click each time. That ends at its expiry or its cap, or when you revoke it in the header.
        {isGranted && " The channel’s present grant ends."}
      </Caution>
    </Granting>
  );
}
