import { clock } from "../parts/time";

/** One time of day, in minutes after midnight, on some days of the week (0 is Sunday). */
export type Weekly = { minutes: number; days: number[] };

const WEEK = [0, 1, 2, 3, 4, 5, 6];
export const WEEK_FROM_MONDAY = [1, 2, 3, 4, 5, 6, 0];
export const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** None where the cron expression says more than a time and weekdays can. */
export function fromCron(cron: string): Weekly | undefined {
  if (cron === "") return { minutes: 16 * 60, days: [] };
  const [, minute, hour, field] =
    /^(\d+) (\d+) \* \* (\*|[0-7](?:-[0-7])?(?:,[0-7](?:-[0-7])?)*)$/.exec(cron) ?? [];
  if (!field) return undefined;
  const ranges = (field === "*" ? "0-6" : field).split(",").map((range) => range.split("-").map(Number));
  if (ranges.some(([from = 0, to = from]) => from > to)) return undefined;
  // Cron counts Sunday as both 0 and 7.
  const covers = (day: number) =>
    ranges.some(([from = 0, to = from]) => (from <= day && day <= to) || day + 7 === to);
  return { minutes: Number(hour) * 60 + Number(minute), days: WEEK.filter(covers) };
}

export function toCron({ minutes, days }: Weekly): string {
  if (days.length === 0) return "";
  const list = WEEK.filter((day) => days.includes(day)).join();
  const field = { "0,1,2,3,4,5,6": "*", "1,2,3,4,5": "1-5" }[list] ?? list;
  return `${minutes % 60} ${Math.floor(minutes / 60)} * * ${field}`;
}

export const timeOfDay = (minutes: number) => clock(new Date(2001, 0, 1, 0, minutes));

/** Such as "Workdays at 17:00". */
export function inWords(cron: string): string {
  const weekly = fromCron(cron);
  if (!weekly) return `On the schedule ${cron}`;
  if (weekly.days.length === 0) return "No schedule";
  const names = WEEK_FROM_MONDAY.filter((day) => weekly.days.includes(day)).map((day) =>
    DAYS[day]?.slice(0, 3),
  );
  const days = { "0,1,2,3,4,5,6": "Every day", "1,2,3,4,5": "Workdays" }[weekly.days.join()];
  return `${days ?? names.join(", ")} at ${timeOfDay(weekly.minutes)}`;
}
