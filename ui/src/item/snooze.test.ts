import { expect, test } from "vitest";
import { snoozeChoices } from "./snooze";

// The tests run in Berlin's time zone, where the clocks go forward on 29 March 2026.
test.each([
  ["2026-03-04T15:10:00+01:00", "For an hour", "2026-03-04T16:10:00+01:00"],
  ["2026-03-28T15:00:00+01:00", "Until morning", "2026-03-29T09:00:00+02:00"],
  ["2026-12-31T23:30:00+01:00", "Until morning", "2027-01-01T09:00:00+01:00"],
  ["2026-03-04T01:00:00+01:00", "Until morning", "2026-03-04T09:00:00+01:00"],
  ["2026-03-01T15:00:00+01:00", "Until Monday", "2026-03-02T09:00:00+01:00"],
  ["2026-03-02T08:00:00+01:00", "Until Monday", "2026-03-09T09:00:00+01:00"],
  ["2026-03-06T15:00:00+01:00", "Until Monday", "2026-03-09T09:00:00+01:00"],
])("at %s, %s is %s", (now, label, until) => {
  expect(snoozeChoices(new Date(now)).find((choice) => choice.label === label)?.until).toEqual(
    new Date(until),
  );
});
