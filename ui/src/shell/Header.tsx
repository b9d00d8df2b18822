import { useQuery } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import type { Overview } from "../api/generated";
import { boardQuery } from "../api/queries";
import { Keys } from "../commands/Keys";
import { commands, keyHint, runCommand } from "../commands/registry";
import { Indicator } from "../grants/Indicator";
import { Button } from "../parts/Button";
import { figure } from "../parts/locale";
import { Dot } from "../parts/notes";
import { CrewSwitch } from "./CrewSwitch";
import { hasCrew } from "./crew";
import { goTo, type Tab, tabs } from "./place";
import { canPoll, setPaused, toneOf } from "./polling";
import styles from "./shell.module.css";
import { UnattendedSwitch } from "./UnattendedSwitch";

type Props = { overview: Overview; current: Tab; hasSessions: boolean };

export function Header({ overview, current, hasSessions }: Props) {
  const needs = useQuery(boardQuery).data?.needs.count ?? 0;
  const { waiting, unread, unattended } = overview.sessions;
  const shown = tabs.filter((tab) => tab !== "sessions" || hasSessions || tab === current);
  const badges: Partial<Record<Tab, { count: number; meaning: string }>> = {
    board: { count: needs, meaning: `${needs} for you` },
    sessions: { count: waiting || unread, meaning: `${waiting} waiting for you, ${unread} unread` },
  };
  return (
    <header className={styles.header}>
      <nav aria-label="Tabs">
        {shown.map((tab) => {
          const badge = badges[tab];
          return (
            <button
              key={tab}
              type="button"
              className={styles.tab}
              aria-current={tab === current ? "page" : undefined}
              title={badge?.count ? `${badge.meaning} (${keyHint(tab)})` : keyHint(tab)}
              aria-label={commands[tab].title}
              data-command={tab}
              data-count={badge?.count ? figure(badge.count) : undefined}
              data-waiting={(tab === "sessions" && waiting > 0) || undefined}
              onClick={() => goTo(tab)}
            >
              {commands[tab].title}
            </button>
          );
        })}
      </nav>
      {overview.grants.length > 0 && <Indicator grants={overview.grants} />}
      <p className={styles.status} role="status" aria-label="Status" title={overview.line}>
        <Dot tone={toneOf(overview)} />
        <span>{overview.line}</span>
      </p>
      {canPoll(overview) && (
        <Button
          look="quiet"
          icon={overview.paused ? Play : Pause}
          aria-label={overview.paused ? "Resume polling" : "Pause polling"}
          command={overview.paused ? "resume" : "pause"}
          onClick={() => setPaused(!overview.paused)}
        />
      )}
      {unattended && <UnattendedSwitch overview={overview} />}
      {hasCrew(overview) && <CrewSwitch overview={overview} />}
      <span className={styles.palette}>
        <Button small look="quiet" command="palette" onClick={() => runCommand("palette")}>
          Commands
        </Button>
        <Keys command="palette" />
      </span>
    </header>
  );
}
