// Invented answers of the core about grants.

import type { Grant, GrantTerms, Share, StandingReplies, StandingResponse } from "../api/generated";
import { HOUR } from "../parts/time";

const AT = "2026-03-02T09:00:00Z";

export const grant = (id: number, change: Partial<Grant> = {}): Grant => ({
  id,
  kind: "standing",
  line: `Grant ${id} in #support`,
  workspace: "default",
  channel: "C1",
  channel_label: "#support",
  thread: null,
  permalink: null,
  made_at: AT,
  expires_at: AT,
  cap: 200,
  used: 3,
  ended: null,
  problem: null,
  share: null,
  ...change,
});

export const shared = (id: number, change: Partial<Share> = {}) =>
  grant(id, {
    kind: "share",
    thread: "a",
    permalink: "https://acme.slack.com/archives/C1/p100000000",
    share: {
      session: 1,
      emoji: "fox_face",
      glyph: "🦊",
      open: false,
      people: [],
      observe: false,
      access_line: "Locked",
      ...change,
    },
  });

export const standing = (name: string, change: Partial<StandingReplies> = {}): StandingReplies => ({
  channel: `C-${name}`,
  channel_label: `#${name}`,
  workspace: "default",
  mode: "off",
  line: "Off",
  trial_until: null,
  hourly_cap: 10,
  grant: null,
  ...change,
});

export const response = (id: number, change: Partial<StandingResponse> = {}): StandingResponse => ({
  id,
  key: "a",
  channel_label: "#support",
  at: AT,
  state: "sent",
  asked: `Question ${id}`,
  asked_by: "Ana",
  texts: [],
  reaction: null,
  reason: "It was answered before.",
  permalink: null,
  ...change,
});

/** How many hours the grant that a request asks for would last. */
export const hoursOf = (request: unknown) =>
  Math.round((Date.parse((request as { terms: GrantTerms }).terms.expires_at ?? "") - Date.now()) / HOUR);
