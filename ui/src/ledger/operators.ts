export const OPERATORS_HINT = [
  "from:ana, from:me · who wrote the message",
  "with:ana · who wrote anywhere in its thread",
  "in:#help",
  "is:open, is:unanswered, is:bug, is:p1, -is:bot",
  "after:2026-03-14, before:yesterday, on:monday, during:march",
  "Quotes make a phrase.",
].join("\n");

const OPERATOR =
  /(?<=^|\s)-?(?:from|with|in|is|after|before|since|until|on|during)[:：](?:["“][^"”]*["”]?|\S+)/giu;

/** The words of a search that are worth marking in what it finds. */
export const wordsToMark = (search: string) => search.replace(OPERATOR, "");
