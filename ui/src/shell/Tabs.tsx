import { Activity } from "../activity/Activity";
import type { Overview } from "../api/generated";
import { Board } from "../board/Board";
import { DigestDialog } from "../board/DigestDialog";
import { changeTalk } from "../chat/talk";
import { Help } from "../commands/Help";
import { Palette } from "../commands/Palette";
import { commands, useCommands } from "../commands/registry";
import { Coverage } from "../coverage/Coverage";
import { undo, undoable } from "../item/acts";
import { Ledger } from "../ledger/Ledger";
import { Dialog } from "../parts/Dialog";
import { useHasSessions } from "../session/queries";
import { Sessions } from "../session/Sessions";
import { Settings } from "../settings/Settings";
import { Team } from "../team/Team";
import { Banners } from "./Banners";
import { CrewBanner } from "./CrewBanner";
import { hasCrew, isCrewOn } from "./crew";
import { Header } from "./Header";
import {
  closeDialog,
  goTo,
  move,
  place,
  type SetupStep,
  setUp,
  showCrewSettings,
  showSessionSettings,
} from "./place";
import { canPoll, pollNow, setPaused } from "./polling";
import styles from "./shell.module.css";
import { WorkspaceBanners } from "./WorkspaceBanners";
import { ownConnections } from "./workspaces";

const screens = {
  board: Board,
  ledger: Ledger,
  sessions: Sessions,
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
    team: () => goTo("team"),
    activity: () => goTo("activity"),
    settings: () => goTo("settings"),
    crewSettings: showCrewSettings,
    sessionSettings: !overview.sample && showSessionSettings,
    digest: () => place.set({ tab: "board", dialog: "digest" }),
    search: () => place.set({ tab: "ledger", focus: "search" }),
    undo: undoable.useValue().length > 0 && undo,
    poll: pollable && pollNow,
    pause: pollable && !overview.paused && (() => setPaused(true)),
    resume: pollable && overview.paused && (() => setPaused(false)),
    connect: () => setUpOne("connect"),
    channels: connected > 0 && (() => setUpOne("channels")),
    import: () => setUp("import"),
    palette: () => move({ dialog: "palette" }),
    help: () => move({ dialog: "help" }),
  });

  return (
    <>
      <Header overview={overview} current={tab} hasSessions={hasSessions} />
      <Banners overview={overview} />
      <WorkspaceBanners overview={overview} />
      {isCrewOn(overview) && overview.agents.state !== "on" && <CrewBanner agents={overview.agents} />}
      <main className={styles.main} aria-label={commands[tab].title}>
        <Screen key={String(overview.sample)} overview={overview} />
      </main>
      {dialog === "palette" && <Palette onClose={closeDialog} />}
      {dialog === "help" && <Help crew={hasCrew(overview)} sessions={hasSessions} onClose={closeDialog} />}
      {dialog === "digest" && <DigestDialog overview={overview} onClose={closeDialog} />}
      {dialog === "coverage" && (
        <Dialog title="Coverage" width={760} onClose={closeDialog}>
          <Coverage overview={overview} />
        </Dialog>
      )}
    </>
  );
}
