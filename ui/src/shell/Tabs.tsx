import type { Overview } from "../api/generated";
import { Board } from "../board/Board";
import { changeTalk } from "../chat/talk";
import { commands, useCommands } from "../commands/registry";
import { undo, undoable } from "../item/acts";
import {
  Activity,
  Coverage,
  DigestDialog,
  GrantsDialog,
  Ledger,
  Reports,
  Sessions,
  Settings,
  Team,
} from "../later/standIns";
import { Dialog } from "../parts/Dialog";
import { useHasSessions } from "../session/queries";
import { ImportBanner } from "../setup/ImportBanner";
import { Banners } from "./Banners";
import { CrewBanner } from "./CrewBanner";
import { isCrewOn } from "./crew";
import { Header } from "./Header";
import {
  closeDialog,
  goTo,
  move,
  place,
  type SetupStep,
  setUp,
  showCoverage,
  showCrewSettings,
  showGrants,
  showReports,
  showSessionSettings,
} from "./place";
import { canPoll, pollNow, setPaused } from "./polling";
import { showSample } from "./sample";
import styles from "./shell.module.css";
import { WorkspaceBanners } from "./WorkspaceBanners";
import { ownConnections } from "./workspaces";

const screens = {
  board: Board,
  ledger: Ledger,
  sessions: Sessions,
  reports: Reports,
  team: Team,
  activity: Activity,
  settings: Settings,
};

export function Tabs({ overview }: { overview: Overview }) {
  const { tab, dialog } = place.useValue();
  const Screen = screens[tab];
  const hasSessions = useHasSessions(overview);
  const pollable = canPoll(overview);
  const connected = ownConnections(overview).length;
  // Among several workspaces, Settings is where one is chosen.
  const setUpOne = (step: SetupStep) => (connected > 1 ? goTo("settings") : setUp(step));
  function openChat() {
    changeTalk({ open: true });
    move({ tab: "board", focus: "question" });
  }
  useCommands({
    chat: isCrewOn(overview) && openChat,
    board: () => goTo("board"),
    ledger: () => goTo("ledger"),
    sessions: hasSessions && (() => goTo("sessions")),
    reports: () => goTo("reports"),
    watches: () => showReports({ view: "watches" }),
    insights: () => showReports({ view: "insights" }),
    handover: () => showReports({ view: "handover" }),
    team: () => goTo("team"),
    activity: () => goTo("activity"),
    settings: () => goTo("settings"),
    crewSettings: showCrewSettings,
    sessionSettings: !overview.sample && showSessionSettings,
    digest: () => place.set({ tab: "board", dialog: "digest" }),
    coverage: showCoverage,
    grants: !overview.sample && showGrants,
    search: () => place.set({ tab: "ledger", focus: "search" }),
    undo: undoable.useValue().length > 0 && undo,
    poll: pollable && pollNow,
    pause: pollable && !overview.paused && (() => setPaused(true)),
    resume: pollable && overview.paused && (() => setPaused(false)),
    connect: () => setUpOne("connect"),
    channels: connected > 0 && (() => setUpOne("channels")),
    import: () => setUp("import"),
    sample: !overview.sample && showSample,
  });

  return (
    <>
      <Header overview={overview} current={tab} hasSessions={hasSessions} />
      <Banners overview={overview} />
      <ImportBanner progress={overview.importing} />
      <WorkspaceBanners overview={overview} />
      {isCrewOn(overview) && overview.agents.state !== "on" && <CrewBanner agents={overview.agents} />}
      <main className={styles.main} aria-label={commands[tab].title}>
        <Screen key={String(overview.sample)} overview={overview} />
      </main>
      {dialog === "digest" && <DigestDialog overview={overview} onClose={closeDialog} />}
      {dialog === "grants" && <GrantsDialog overview={overview} onClose={closeDialog} />}
      {dialog === "coverage" && (
        <Dialog title="Coverage" width={760} onClose={closeDialog}>
          <Coverage overview={overview} />
        </Dialog>
      )}
    </>
  );
}
