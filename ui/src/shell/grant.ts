import type { Overview } from "../api/generated";
import { clock } from "../parts/time";
import { isCrewOn } from "./crew";

/** How the grant stands while the Unattended switch is on: in a word or two, and in full. */
export function grantOf(overview: Overview, now: number) {
  const until = overview.sessions.granted_until;
  if (until && Date.parse(until) > now) {
    return {
      brief: `until ${clock(until)}`,
      why: `It is granted until ${clock(until)}, and each poll renews that.`,
    };
  }
  const remedy = isCrewOn(overview) ? "The next poll renews it." : "It holds only while the crew is on.";
  return { brief: "lapsed", why: `The grant has lapsed, so sessions ask. ${remedy}` };
}
