import { useLayoutEffect, useRef } from "react";
import { createStore } from "../parts/store";

export type Command = {
  title: string;
  group: (typeof groups)[number];
  /** In react-hotkeys-hook's spelling. The first is the one that is taught. */
  keys: string[];
  /** A way of moving about, which the palette leaves out. */
  motion?: boolean;
  /** Holding the key runs it again. */
  repeats?: boolean;
  /** It needs agents, so the help leaves it out until a runtime is set up. */
  crew?: boolean;
  /** The same, until sessions are on offer. */
  sessions?: boolean;
  /** Its key means something else in a field, or among the buttons of one. */
  outsideFields?: boolean;
  /** Its key also works while a dialog is open. */
  inDialogs?: boolean;
};

export const groups = ["Item", "List", "Crew", "Go to", "Radar"] as const;

/** Every command. Keys, the palette, the help and tooltips all read this table. */
const table = {
  open: { title: "Open", group: "Item", keys: ["enter"] },
  button: { title: "Run the row’s button", group: "Item", keys: ["."], motion: true },
  done: { title: "Done", group: "Item", keys: ["e"] },
  ignore: { title: "Ignore", group: "Item", keys: ["#"] },
  snooze: { title: "Snooze", group: "Item", keys: ["h"] },
  resolve: { title: "Resolve", group: "Item", keys: ["shift+e"] },
  reopen: { title: "Reopen", group: "Item", keys: ["u"] },
  reply: { title: "Reply", group: "Item", keys: ["r"] },
  // Before `send`, which takes the key wherever the focus is.
  dispatch: {
    title: "Dispatch fix",
    group: "Item",
    keys: ["mod+enter"],
    motion: true,
    sessions: true,
    outsideFields: true,
  },
  send: { title: "Send what you are typing", group: "Item", keys: ["mod+enter"], motion: true },
  earlier: { title: "Link the earlier answer", group: "Item", keys: ["f"] },
  snippets: { title: "Insert a snippet", group: "Item", keys: [";", "mod+;"] },
  merge: { title: "Merge", group: "Item", keys: ["m"] },
  split: { title: "Split out of its cluster", group: "Item", keys: ["shift+m"] },
  slack: { title: "Open in Slack", group: "Item", keys: ["o"] },
  why: { title: "Explain the verdict", group: "Item", keys: ["w"] },
  investigate: { title: "Investigate", group: "Item", keys: ["i"], crew: true },
  investigateIn: { title: "Investigate in other repositories", group: "Item", keys: ["shift+i"], crew: true },
  askLead: { title: "Ask lead", group: "Item", keys: ["q"], crew: true },
  askWhy: { title: "Ask the Lead why", group: "Item", keys: ["shift+w"], crew: true },
  reanalyze: { title: "Re-analyze this", group: "Item", keys: ["y"], crew: true },
  start: { title: "Start a session", group: "Item", keys: ["shift+d"], sessions: true },
  session: { title: "Open its session", group: "Item", keys: ["shift+v"], sessions: true },
  p0: { title: "Set priority to P0", group: "Item", keys: [] },
  p1: { title: "Set priority to P1", group: "Item", keys: [] },
  p2: { title: "Set priority to P2", group: "Item", keys: [] },
  p3: { title: "Set priority to P3", group: "Item", keys: [] },
  noise: { title: "Mark as noise", group: "Item", keys: [] },
  mute: { title: "Mute the author", group: "Item", keys: [] },
  next: { title: "Next row", group: "List", keys: ["j", "arrowdown"], motion: true, repeats: true },
  previous: { title: "Previous row", group: "List", keys: ["k", "arrowup"], motion: true, repeats: true },
  unfold: { title: "Unfold the row", group: "List", keys: ["arrowright"], motion: true },
  fold: { title: "Fold the row", group: "List", keys: ["arrowleft"], motion: true },
  select: { title: "Select", group: "List", keys: ["x"] },
  allRows: { title: "Show all rows", group: "List", keys: ["a"] },
  arrivals: { title: "Show new rows", group: "List", keys: ["n"] },
  undo: { title: "Undo", group: "List", keys: ["z"] },
  back: { title: "Back", group: "List", keys: ["escape"], motion: true },
  chat: { title: "Chat with the Lead", group: "Crew", keys: ["c"], crew: true },
  askWaiting: { title: "Ask Lead about waiting items", group: "Crew", keys: ["shift+q"], crew: true },
  reanalyzeStale: { title: "Re-analyze stale items", group: "Crew", keys: ["shift+y"], crew: true },
  stopAnswer: { title: "Stop the Lead’s answer", group: "Crew", keys: ["shift+c"], crew: true },
  clearChat: { title: "Clear the chat", group: "Crew", keys: [], crew: true },
  crewOn: { title: "Turn the crew on", group: "Crew", keys: [], crew: true },
  crewOff: { title: "Turn the crew off", group: "Crew", keys: [], crew: true },
  retryCrew: { title: "Let the crew try again", group: "Crew", keys: [], crew: true },
  stopSession: { title: "Stop this session", group: "Crew", keys: [] },
  resumeSession: { title: "Resume this session", group: "Crew", keys: [] },
  unattendedOff: { title: "Turn Unattended off", group: "Crew", keys: [] },
  board: { title: "Board", group: "Go to", keys: ["g>b"] },
  ledger: { title: "Ledger", group: "Go to", keys: ["g>l"] },
  sessions: { title: "Sessions", group: "Go to", keys: ["g>v"], sessions: true },
  reports: { title: "Reports", group: "Go to", keys: ["g>r"] },
  watches: { title: "Watches", group: "Go to", keys: ["g>w"] },
  insights: { title: "Insights", group: "Go to", keys: ["g>i"] },
  handover: { title: "Handover", group: "Go to", keys: ["g>h"] },
  team: { title: "Team", group: "Go to", keys: ["g>t"] },
  activity: { title: "Activity", group: "Go to", keys: ["g>a"] },
  settings: { title: "Settings", group: "Go to", keys: ["g>s"] },
  crewSettings: { title: "The crew’s settings", group: "Go to", keys: ["g>c"] },
  sessionSettings: { title: "The settings of sessions", group: "Go to", keys: [] },
  digest: { title: "Full digest", group: "Go to", keys: ["g>d"] },
  coverage: { title: "Coverage", group: "Go to", keys: [] },
  grants: { title: "Grants", group: "Go to", keys: [] },
  search: { title: "Search the Ledger", group: "Radar", keys: ["/"] },
  poll: { title: "Poll now", group: "Radar", keys: ["p"] },
  pause: { title: "Pause polling", group: "Radar", keys: [] },
  resume: { title: "Resume polling", group: "Radar", keys: [] },
  revokeAll: { title: "Revoke all grants", group: "Radar", keys: [] },
  connect: { title: "Connect Slack", group: "Radar", keys: [] },
  channels: { title: "Choose channels", group: "Radar", keys: [] },
  import: { title: "Open an archive", group: "Radar", keys: [] },
  cancelImport: { title: "Cancel the import", group: "Radar", keys: [] },
  resumeImport: { title: "Resume the import", group: "Radar", keys: [] },
  sample: { title: "Look at the sample", group: "Radar", keys: [] },
  zoomIn: { title: "Zoom in", group: "Radar", keys: ["mod++", "mod+="], inDialogs: true },
  zoomOut: { title: "Zoom out", group: "Radar", keys: ["mod+-"], inDialogs: true },
  resetZoom: { title: "Actual size", group: "Radar", keys: ["mod+0"], inDialogs: true },
  palette: { title: "Commands", group: "Radar", keys: ["mod+k"], motion: true },
  dismiss: { title: "Dismiss the notice", group: "Radar", keys: ["shift+x"] },
  help: { title: "Keyboard shortcuts", group: "Radar", keys: ["?"] },
  close: { title: "Close the window", group: "Radar", keys: ["mod+w"] },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof table;
export const commands: Record<CommandId, Command> = table;
export const commandIds = Object.keys(table) as CommandId[];

type Handlers = Partial<Record<CommandId, (() => void) | false | undefined>>;
const offers = new Set<{ current: Handlers }>();

/** Offers commands while the caller is mounted. One whose handler is falsy is not on offer. */
export function useCommands(handlers: Handlers) {
  const offer = useRef(handlers);
  useLayoutEffect(() => {
    offer.current = handlers;
  });
  useLayoutEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

export function handlerOf(id: CommandId): (() => void) | undefined {
  return [...offers].findLast((offer) => offer.current[id])?.current[id] || undefined;
}

/** What the commands on items would act on, in words. */
export const commandSubject = createStore("");

export const runCommand = (id: CommandId) => handlerOf(id)?.();

const caps: Record<string, string> = {
  mod: /mac/i.test(navigator.userAgent) ? "⌘" : "Ctrl",
  shift: "Shift",
  enter: "Enter",
  escape: "Esc",
  arrowright: "→",
  arrowleft: "←",
};

/** What is printed on the keys of a command. */
export function keyCaps(id: CommandId): string[] {
  return commands[id].keys[0]?.split(/[+>](?=.)/).map((key) => caps[key] ?? key.toUpperCase()) ?? [];
}

export function keyHint(id: CommandId): string {
  return keyCaps(id).join(commands[id].keys[0]?.includes(">") ? " then " : "+");
}
