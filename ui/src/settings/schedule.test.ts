import { expect, test } from "vitest";
import { fromCron, toCron } from "./schedule";

test.each([
  ["0 16 * * 1-5", 960, [1, 2, 3, 4, 5]],
  ["45 7 * * *", 465, [0, 1, 2, 3, 4, 5, 6]],
  ["0 0 * * 0,3", 0, [0, 3]],
  ["", 960, []],
])("'%s' is a time and days, both ways", (cron, minutes, days) => {
  expect(fromCron(cron)).toEqual({ minutes, days });
  expect(toCron({ minutes, days })).toBe(cron);
});

test("seven is Sunday too", () => {
  expect(fromCron("0 9 * * 6-7")?.days).toEqual([0, 6]);
});

test.each(["0 9,16 * * 1-5", "0 9 1 * *", "*/30 * * * *", "0 9 * * 5-1", "@daily"])(
  "%s stays cron",
  (cron) => {
    expect(fromCron(cron)).toBeUndefined();
  },
);
