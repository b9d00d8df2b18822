import { createContext, use } from "react";

/** What the Ledger is being searched for. */
export const Searched = createContext("");

/** Where words are not spaced, one may begin anywhere. */
const WORD_START = /(?:(?<![\p{L}\p{N}])|(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]))/u.source;

/** Text, with the searched words marked where they begin one of its words. */
export function Found({ text }: { text: string }) {
  const words = use(Searched).match(/[\p{L}\p{N}]+/gu);
  if (!words) return text;
  words.sort((a, b) => b.length - a.length);
  return text.split(new RegExp(`${WORD_START}(${words.join("|")})`, "iu")).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
    index % 2 === 1 ? <mark key={index}>{part}</mark> : part,
  );
}
