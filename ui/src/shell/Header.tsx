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

export function Header({ overview, current }: { overview: Overview; current: Tab }) {
  const needs = useQuery(boardQuery).data?.needs.count ?? 0;
  return (
    <header className={styles.header}>
      <nav aria-label="Tabs">
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            className={styles.tab}
            aria-label={commands[tab].title}
            aria-current={tab === current ? "page" : undefined}
            title={keyHint(tab)}
            onClick={() => goTo(tab)}
          >
            {commands[tab].title}
            {tab === "board" && needs > 0 && <span>{needs.toLocaleString()}</span>}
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
          onClick={() => setPaused(!overview.paused)}
        />
      )}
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
