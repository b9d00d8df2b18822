import { useState } from "react";
import type { Diff } from "../api/generated";
import { Button } from "../parts/Button";
import { count } from "../parts/words";
import { diffLines } from "./diffLines";
import styles from "./Transcript.module.css";
import { Verbatim } from "./Verbatim";

const BRIEF = 10;
const STEP = 500;

export function Diffs({ diffs, brief }: { diffs: Diff[]; brief?: boolean }) {
  return diffs.map((diff, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: one call may edit a file in several places
    <FileDiff key={`${index}${brief}`} diff={diff} atFirst={brief ? BRIEF : STEP} />
  ));
}

function FileDiff({ diff, atFirst }: { diff: Diff; atFirst: number }) {
  const [limit, setLimit] = useState(atFirst);
  const lines = diffLines(diff);
  const signed = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <figure className={styles.diff}>
      <figcaption>
        <Verbatim text={diff.path} />
        <span>
          +{signed("+")} −{signed("-")}
        </span>
      </figcaption>
      {lines.slice(0, limit).map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <div key={index} data-sign={line[0]}>
          <span>{line[0]}</span>
          <Verbatim text={line.slice(1)} />
        </div>
      ))}
      {lines.length > limit && (
        <Button small look="quiet" onClick={() => setLimit(limit + STEP)}>
          {`${count(lines.length - limit, "more line")}…`}
        </Button>
      )}
    </figure>
  );
}
