import { structuredPatch } from "diff";
import type { Diff } from "../api/generated";

/** Comparing costs the square of the edits. Beyond this many, the file is shown as replaced. */
const MOST_EDITS = 500;
/** Stands between two hunks. */
const GAP = "⋯";

const known = new WeakMap<Diff, string[]>();

/** The lines of a unified diff, each behind its `+`, `-` or space. */
export function diffLines(diff: Diff): string[] {
  const lines = known.get(diff) ?? compare(ended(diff.old), ended(diff.new));
  known.set(diff, lines);
  return lines;
}

/** An edit is often a piece of a file, whose last line has no end. */
const ended = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

const signed = (sign: string, text: string) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => sign + line);

function compare(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, undefined, undefined, {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  const lines = patch
    ? patch.hunks.flatMap((hunk, index) => (index > 0 ? [GAP, ...hunk.lines] : hunk.lines))
    : [...signed("-", before), ...signed("+", after)];
  // Where it is how all lines end, a carriage return hides nothing.
  const isWindows = !/(?<!\r)\n/.test(before + after);
  return isWindows ? lines.map((line) => line.replace(/\r$/, "")) : lines;
}
