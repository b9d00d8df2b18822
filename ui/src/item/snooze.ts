export type SnoozeChoice = { label: string; until: Date };

const MORNING = 9;

/** The last moment that a date can name. It never comes, so only a reply ends that snooze. */
export const NEXT_REPLY = new Date(8.64e15);

/** Mornings are set by the calendar, so they stay at nine across a change of the clocks. */
export function snoozeChoices(now: Date): SnoozeChoice[] {
  const inHours = (hours: number) => new Date(now.getTime() + hours * 3_600_000);
  const morningIn = (days: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, MORNING);
  // In the small hours, the next morning is today's.
  const early = now.getHours() < 5;
  return [
    { label: "For an hour", until: inHours(1) },
    { label: "For three hours", until: inHours(3) },
    { label: "Until morning", until: morningIn(early ? 0 : 1) },
    { label: "Until Monday", until: morningIn((8 - now.getDay()) % 7 || 7) },
    { label: "For a week", until: morningIn(7) },
  ];
}

/** As a `datetime-local` field spells it. An empty one would have to be filled in part by part. */
export function tomorrowMorning(now: Date): string {
  const wallClock = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + 1, MORNING);
  return new Date(wallClock).toISOString().slice(0, 16);
}
