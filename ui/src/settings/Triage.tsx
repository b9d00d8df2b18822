import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Agreement, Setting } from "../api/generated";
import { triageQuery } from "../api/queries";
import { asList, named } from "../api/settings";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { Problem } from "../parts/notes";
import { count } from "../parts/words";
import { Encoder } from "./Encoder";
import { Field, LinesField, TextField, useSetting } from "./fields";
import styles from "./Settings.module.css";

export const TRIAGE_KEYS = ["encoder", "encoder_model", "muted_authors", "muted_patterns", "usual_kinds"];

export function Triage({ settings }: { settings: Setting[] }) {
  const [source, model, authors, patterns, kinds] = TRIAGE_KEYS.map((key) => named(settings, key));
  const { data: status, error, refetch } = useQuery({ ...triageQuery, enabled: !!source });
  return (
    <>
      <h2 className={styles.section}>Triage</h2>
      <Problem problem={error} retry={refetch} />
      {status && <Learning {...status.agreement} />}
      {status && source && model && <Encoder status={status.encoder} source={source} model={model} />}
      {authors && <MutedAuthors setting={authors} names={status?.muted_names ?? {}} />}
      {patterns && (
        <LinesField
          setting={patterns}
          label="Muted phrases"
          help="Posts that hold one are noise. One a line, with * for any text, or a /regular expression/."
          example="None"
        />
      )}
      {kinds && (
        <TextField
          setting={kinds}
          label="Usual kind, by channel"
          help="Tips a verdict that is in doubt. Such as #ideas=feature, #bugs=bug, #random=noise."
          example="None"
        />
      )}
    </>
  );
}

function Learning({ lessons, lately, agreed }: Agreement) {
  const [asking, setAsking] = useState(false);
  const help =
    lessons === 0
      ? "It learns from each verdict that you correct or act on, on this computer alone."
      : `It has learned from ${count(lessons, "verdict")} that you corrected or acted on.`;
  const label = lessons === 0 ? "Nothing learned yet" : `Agreed with you on ${agreed} of the last ${lately}`;
  return (
    <Field label={label} help={help}>
      {lessons > 0 && <Button onClick={() => setAsking(true)}>Forget…</Button>}
      {asking && (
        <Confirm
          title="Forget what triage has learned?"
          verb="Forget"
          run={() => call("forget_lessons")}
          onClose={() => setAsking(false)}
        >
          <p>New messages are judged as on the first day. Your own verdicts stay on their items.</p>
        </Confirm>
      )}
    </Field>
  );
}

function MutedAuthors({ setting, names }: { setting: Setting; names: Record<string, string | undefined> }) {
  const { save, outcome } = useSetting(setting);
  const muted = asList(setting);
  return (
    <Field
      label="Muted people and bots"
      help="Their posts are noise, and stay in the Ledger. Mute one from any of their messages."
      {...outcome}
    >
      {muted.length === 0 && <p className={styles.help}>Nobody</p>}
      {muted.length > 0 && (
        <ul className={styles.muted}>
          {muted.map((author) => (
            <li key={author}>
              <bdi>{names[author] ?? author}</bdi>
              <Button
                small
                look="quiet"
                icon={X}
                aria-label={`Unmute ${names[author] ?? author}`}
                onClick={() => save(muted.filter((other) => other !== author).join("\n"))}
              />
            </li>
          ))}
        </ul>
      )}
    </Field>
  );
}
