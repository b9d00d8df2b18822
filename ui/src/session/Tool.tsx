import type { ToolCall } from "../api/generated";
import { Diffs } from "./Diffs";
import { Folded } from "./Folded";
import styles from "./Transcript.module.css";
import { Verbatim } from "./Verbatim";

const LINE_CHARACTERS = 300;

export function Tool({ id, call, onUnfold }: { id: number; call: ToolCall; onUnfold: () => void }) {
  const { name, subject, diffs, output, state } = call;
  const title = (
    <>
      <strong>{name}</strong>
      <code>
        <Verbatim text={subject.slice(0, LINE_CHARACTERS)} />
      </code>
      {state !== "done" && <small data-call={state}>{state === "running" ? "Running" : "Failed"}</small>}
    </>
  );
  return (
    <Folded id={id} title={title} glimpse={<Diffs diffs={diffs} brief />} onUnfold={onUnfold}>
      {subject && diffs[0]?.path !== subject && (
        <pre className={styles.code}>
          <Verbatim text={subject} />
        </pre>
      )}
      <Diffs diffs={diffs} />
      {output && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
        <pre className={styles.code} tabIndex={0} data-output>
          {output}
        </pre>
      )}
    </Folded>
  );
}
