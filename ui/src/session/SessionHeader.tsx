import { Play, Square, Terminal } from "lucide-react";
import { call } from "../api/client";
import type { Session } from "../api/generated";
import { useChange } from "../api/queries";
import { useCommands } from "../commands/registry";
import { FixLinks } from "../fix/FixLinks";
import { SessionLine } from "../fix/marks";
import { ShareButton } from "../grants/share/ShareButton";
import { Button } from "../parts/Button";
import { copy } from "../parts/copy";
import { dollars } from "../parts/figures";
import { Caution, Problem, Tag } from "../parts/notes";
import { follow } from "../shell/place";
import styles from "./Sessions.module.css";
import { isActive, isHalted } from "./words";

type Act = "stop_session" | "resume_session" | "dismiss_session";

export function SessionHeader({ session }: { session: Session }) {
  const { id, title, repo, state, problem, fixes, cost_usd, worktree, terminal_command } = session;
  const act = useChange((name: Act) => call(name, { id }));
  useCommands({
    stopSession: isActive(session) && (() => act.mutate("stop_session")),
    resumeSession: isHalted(session) && (() => act.mutate("resume_session")),
  });
  // Stop and Resume take each other's place, so a double click would undo itself.
  const doing = (name: Act) => ({
    small: true,
    busy: act.isPending,
    onClick: (event: { detail: number }) => event.detail <= 1 && act.mutate(name),
  });

  return (
    <header className={styles.header}>
      <div>
        <h1 dir="auto" title={title}>
          {title}
        </h1>
        {!session.by_owner && <Tag>Started by Auto</Tag>}
        <span data-spacer />
        {terminal_command && (
          <Button
            small
            look="quiet"
            icon={Terminal}
            aria-label="Copy the command to go on in a terminal"
            title={`Copy the command to go on in a terminal:\n${terminal_command}`}
            onClick={() => copy(terminal_command)}
          />
        )}
        <ShareButton session={session} />
        {!session.is_dismissed && (
          <Button look="quiet" {...doing("dismiss_session")}>
            Dismiss
          </Button>
        )}
        {isActive(session) && (
          <Button icon={Square} {...doing("stop_session")}>
            Stop
          </Button>
        )}
        {isHalted(session) && (
          <Button look="primary" icon={Play} {...doing("resume_session")}>
            {state === "failed" ? "Try again" : "Resume"}
          </Button>
        )}
      </div>
      <div className={styles.facts}>
        <p role="status">{!problem && <SessionLine of={session} inFull />}</p>
        <p title="The cost is an estimate, and not a bill.">
          {repo}
          {cost_usd > 0 && ` · about ${dollars(cost_usd)}`}
        </p>
      </div>
      <ul className={styles.fixes} aria-label="Its items">
        {fixes.map((fix) => (
          <li key={fix.key}>
            <button
              type="button"
              title={`Open the item. Its branch is ${fix.branch}.`}
              onClick={() => follow({ type: "item", key: fix.key })}
            >
              {fixes.length > 1 && `${fix.number}. `}
              <bdi>{fix.channel_label}</bdi> · <bdi>{fix.title}</bdi>
            </button>
            <FixLinks fix={fix} />
          </li>
        ))}
      </ul>
      <Problem problem={act.error ?? problem} />
      {session.is_kept && (
        <Caution>
          Its worktree is kept, since work in it could be lost. {worktree && <code>{worktree}</code>}
        </Caution>
      )}
    </header>
  );
}
