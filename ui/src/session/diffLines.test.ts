import { expect, test } from "vitest";
import { diffLines } from "./diffLines";

const diff = (old: string, now: string) => diffLines({ path: "a", old, new: now });
const numbered = (word: string, n: number) =>
  Array.from({ length: n }, (_, index) => `${word}${index}\n`).join("");

test.each([
  ["a new file", "", "a\nb\n", ["+a", "+b"]],
  ["a piece with no last line end", "a", "a\nb", [" a", "+b"]],
  ["Windows line ends", "a\r\n", "b\r\n", ["-a", "+b"]],
  ["a carriage return that only one line has", "a\n", "a\r\n", ["-a", "+a\r"]],
])("%s", (_, old, now, lines) => {
  expect(diff(old, now)).toEqual(lines);
});

test("what is unchanged between two edits is left out", () => {
  const same = numbered("same", 50);
  const lines = diff(`a\n${same}b\n`, `A\n${same}B\n`);
  expect(lines.slice(4, 7)).toEqual([" same2", "⋯", " same47"]);
});

test("a rewrite too large to compare loses no line", () => {
  const lines = diff(numbered("old", 2000), numbered("new", 2000));
  expect([lines.length, lines[0], lines.at(-1)]).toEqual([4000, "-old0", "+new1999"]);
});
