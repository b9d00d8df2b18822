import { useSyncExternalStore } from "react";
import type { Time } from "../api/generated";
import { isLocalised } from "./locale";
import { count } from "./words";

const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Such as "5m", "3h" or "12d". */
export function age(since: Time, now: number): string {
  const span = now - Date.parse(since);
  if (span < MINUTE) return "now";
  if (span < HOUR) return `${Math.floor(span / MINUTE)}m`;
  if (span < DAY) return `${Math.floor(span / HOUR)}h`;
  if (span < 60 * DAY) return `${Math.floor(span / DAY)}d`;
  if (span < 365 * DAY) return `${Math.floor(span / (30 * DAY))}mo`;
  return `${Math.floor(span / (365 * DAY))}y`;
}

/** Such as "40 minutes" or "3 days". */
export function lag(since: Time, now: number): string {
  const span = Math.max(MINUTE, now - Date.parse(since));
  if (span < 2 * HOUR) return count(Math.floor(span / MINUTE), "minute");
  return span < 2 * DAY ? count(Math.floor(span / HOUR), "hour") : count(Math.floor(span / DAY), "day");
}

const format = (options: Intl.DateTimeFormatOptions) => {
  let formatter: Intl.DateTimeFormat | undefined;
  return (time: Time | Date) => {
    if (!isLocalised.get()) return "";
    formatter ??= new Intl.DateTimeFormat(undefined, options);
    return formatter.format(new Date(time));
  };
};

export const clock = format({ timeStyle: "short" });
export const inFull = format({ dateStyle: "full", timeStyle: "short" });
const weekday = format({ weekday: "short" });
const dayOfYear = format({ month: "short", day: "numeric" });
const date = format({ dateStyle: "medium" });

function daysFrom(now: number, time: Time | Date): number {
  return Math.round((new Date(time).setHours(0, 0, 0, 0) - new Date(now).setHours(0, 0, 0, 0)) / DAY);
}

export function day(time: Time | Date, now: number): string {
  const days = daysFrom(now, time);
  if (days === 0) return "today";
  if (days === -1) return "yesterday";
  if (days === 1) return "tomorrow";
  if (days > 0 && days < 7) return weekday(time);
  return new Date(time).getFullYear() === new Date(now).getFullYear() ? dayOfYear(time) : date(time);
}

/** The time of day, with as much of the date as it takes. */
export function moment(time: Time | Date, now: number): string {
  return daysFrom(now, time) === 0 ? clock(time) : `${day(time, now)}, ${clock(time)}`;
}

const watchers = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;

function tick() {
  for (const tell of watchers) tell();
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  if (watchers.size === 1) ticker = setInterval(tick, MINUTE);
  return () => {
    watchers.delete(watcher);
    if (watchers.size === 0) clearInterval(ticker);
  };
}

/** The present. One timer redraws all its users, once a minute, and so does the coming of dates. */
export function useNow(): number {
  isLocalised.useValue();
  useSyncExternalStore(watch, () => Math.floor(Date.now() / MINUTE));
  return Date.now();
}
