import type { ItemKey, Target } from "../api/generated";
import { createStore } from "../parts/store";
import { type Shown, shown } from "../reports/state";

export const tabs = ["board", "ledger", "sessions", "reports", "team", "activity", "settings"] as const;
export type Tab = (typeof tabs)[number];
export type SetupStep = "connect" | "add" | "channels" | "import";

/** Where the owner is in the window. */
type Place = {
  tab: Tab;
  /** The item whose detail is open. */
  item?: ItemKey;
  /** The session whose chat is open. */
  session?: number;
  /** A card of that session, which is to come into view and take the focus. */
  card?: number;
  /** A field that is to take the focus once it is there, or a part that is to come into view. */
  focus?: "reply" | "search" | "question" | "answer" | "crew" | "sessions";
  dialog?: "palette" | "help" | "digest" | "coverage" | "grants";
  /** Covers the tabs. It is kept here because `first_run` turns false halfway through. */
  setup?: SetupStep;
  /** The owner’s name for the workspace that is being set up. None for the first. */
  workspace?: string;
};

export const place = createStore<Place>({ tab: "board" });

export const move = (change: Partial<Place>) => place.set({ ...place.get(), ...change });
export const goTo = (tab: Tab) => place.set({ tab });
export const openItem = (item: ItemKey, focus?: "reply") => move({ item, focus, dialog: undefined });
export const closeItem = () => move({ item: undefined, focus: undefined });
export const closeDialog = () => move({ dialog: undefined });
export const showCrewSettings = () => place.set({ tab: "settings", focus: "crew" });
export const showSessionSettings = () => place.set({ tab: "settings", focus: "sessions" });
export const openSession = (session: number, card?: number | null) =>
  place.set({ tab: "sessions", session, card: card ?? undefined });
export const showCoverage = () => move({ dialog: "coverage" });
export const showGrants = () => move({ dialog: "grants", setup: undefined });
export const setUp = (setup: SetupStep | undefined, workspace?: string) =>
  move({ setup, workspace, dialog: undefined });

export function showReports(what: Partial<Shown>) {
  shown.set({ ...shown.get(), ...what });
  goTo("reports");
}

export function follow(target: Target) {
  if (target.type === "report") return showReports({ view: "watches", watch: undefined, report: target.id });
  if (target.type === "grants") return showGrants();
  if (target.type === "card") return openSession(target.session, target.card);
  place.set({
    tab: target.type === "settings" ? "settings" : "board",
    item: target.type === "item" ? target.key : undefined,
    dialog: target.type === "digest" ? "digest" : undefined,
  });
}
