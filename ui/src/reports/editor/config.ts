// A watch's JSON as the form sees it. The core judges it; here any field may hold anything.

import { DAYS, toCron } from "../../settings/schedule";

export type Fields = Record<string, unknown>;
export type Changing<Value> = { value: Value; onChange: (value: Value) => void };

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown) => (typeof value === "string" ? value : "");
export const textsOf = (value: unknown) => listOf(value).map(textOf);

/** A channel or a person may be written as its id alone. */
export const withId = (value: unknown): Fields =>
  typeof value === "string" ? { id: value } : fieldsOf(value);
export const idOf = (value: unknown) => textOf(withId(value).id);

/** Leaves an empty field out, so that its default applies. */
export function unlessEmpty<Value extends string | object>(value: Value): Value | undefined {
  return Object.values(value).some((part) => part !== undefined) ? value : undefined;
}

export const write = (config: Fields) => `${JSON.stringify(config, null, 2)}\n`;

export const BLANK = write({ name: "untitled", channels: [], globalMatchers: [] });

const TEXT_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const TEXT_OR_LAST_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g;

/** Like the core, it takes comments and trailing commas. None if the text is no JSON object. */
export function read(text: string): Fields | undefined {
  try {
    const value = JSON.parse(text.replace(TEXT_OR_COMMENT, "$1").replace(TEXT_OR_LAST_COMMA, "$1"));
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A schedule in either spelling, as cron. None for one that the form cannot show. */
export function cronOf(schedule: unknown): string | undefined {
  if (!isFields(schedule)) return textOf(schedule);
  const [, hour, minute] = /^(\d\d?):(\d\d)$/.exec(textOf(schedule.time)) ?? [];
  const listed = listOf(schedule.weekdays).map((day) =>
    DAYS.findIndex((name) => name.slice(0, 3).toLowerCase() === textOf(day).slice(0, 3).toLowerCase()),
  );
  const workdays = [1, 2, 3, 4, 5];
  const days = { daily: [0, 1, 2, 3, 4, 5, 6], workdays, weekdays: listed.length > 0 ? listed : workdays }[
    textOf(schedule.kind)
  ];
  if (!hour || !Array.isArray(days) || days.includes(-1)) return undefined;
  return toCron({ minutes: Number(hour) * 60 + Number(minute), days });
}

/** A matcher in one line, such as `(“plan”) and (mentions U01ANA)`. */
export function summaryOf(value: unknown): string {
  const matcher = fieldsOf(value);
  switch (matcher.type) {
    case "text":
      return textsOf(matcher.terms)
        .map((term) => `“${term}”`)
        .join(", ");
    case "regex":
      return `/${textOf(matcher.pattern)}/`;
    case "mention":
      return `mentions ${textOf(matcher.userId)}`;
    case "scored":
      return `about “${textOf(matcher.question)}”`;
    case "and":
    case "or":
      return listOf(matcher.matchers)
        .map((part) => `(${summaryOf(part)})`)
        .join(` ${matcher.type} `);
    default:
      return textOf(matcher.type) || "no type";
  }
}

/** An id that no matcher of the watch has yet, such as `words-2`. */
export function freshId(stem: string, config: Fields): string {
  const all = JSON.stringify(config);
  for (let n = 1; ; n++) {
    const id = n === 1 ? stem : `${stem}-${n}`;
    if (!all.includes(`"id":"${id}"`)) return id;
  }
}
