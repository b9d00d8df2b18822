import { useQuery } from "@tanstack/react-query";
import { Pause, Play } from "lucide-react";
import type { Overview } from "../api/generated";
import { boardQuery } from "../api/queries";
import { Keys } from "../commands/Keys";
import { commands, keyHint, runCommand } from "../commands/registry";
import { Button } from "../parts/Button";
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
  return (
    <header className={styles.header}>
      <nav aria-label="Tabs">
        {shown.map((tab) => (
          <button
            key={tab}
            type="button"
            className={styles.tab}
            aria-label={commands[tab].title}
            aria-current={tab === current ? "page" : undefined}
            title={keyHint(tab)}
            data-command={tab}
            onClick={() => goTo(tab)}
          >
            {commands[tab].title}
            {tab === "board" && needs > 0 && <span>{needs.toLocaleString()}</span>}
            {tab === "sessions" && waiting + unread > 0 && (
              <span
                data-waiting={waiting > 0 || undefined}
                title={`${waiting} waiting for you, ${unread} unread`}
              >
                {(waiting || unread).toLocaleString()}
              </span>
            )}
          </button>
        ))}
      </nav>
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
      <Button
        small
        look="quiet"
        aria-label="Commands"
        command="palette"
        onClick={() => runCommand("palette")}
      >
        <Keys command="palette" />
      </Button>
    </header>
  );
}
