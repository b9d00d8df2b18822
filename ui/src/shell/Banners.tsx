import { BotOff, CircleAlert, FlaskConical, Hourglass, KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { ConnectionStatus, CrewStatus, Overview, RadarError, State } from "../api/generated";
import { useChange } from "../api/queries";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Hint } from "../parts/notes";
import { lag, moment, useNow } from "../parts/time";
import { retryCrew } from "./crew";
import { setUp, showCoverage, showCrewSettings } from "./place";
import { asking, pollWorkspace } from "./polling";
import { leaveSample } from "./sample";
import styles from "./shell.module.css";
import { toastProblem } from "./toast";
import { ownConnections, titleOf } from "./workspaces";

const ofLedger: Partial<Record<State, string>> = {
  ledger_damaged: "The Ledger is damaged",
  ledger_set_aside: "This Ledger is new",
};

const ofVault: Partial<Record<State, string>> = {
  keychain_locked: "The keychain is locked",
  keychain_absent: "No keychain was found",
  vault_unreadable: "Your settings cannot be read",
};

const ofWorkspace: Partial<Record<State, string>> = {
  signed_out: "Sign in to Slack again",
  offline: "Slack cannot be reached",
  rate_limited: "Slack limits how fast it is read",
  server_missing: "The MCP server is not installed",
  stale: "slacrawl is not syncing",
  failing: "Slack is not being read in full",
};

export function WorkspaceBanners({ overview }: { overview: Overview }) {
  const all = ownConnections(overview);
  // With no network every workspace fails alike, and one banner says so.
  const asOne = all.every(({ state }) => state === "offline");
  return (
    <div className={styles.banners}>
      {(asOne ? all.slice(0, 1) : all).map((connection) => (
        <WorkspaceBanner
          key={`${connection.name} ${connection.state}`}
          connection={connection}
          named={all.length > 1 && !asOne}
        />
      ))}
    </div>
  );
}

export function Banners({ overview }: { overview: Overview }) {
  const { state, problem } = overview;
  const unlock = useChange(() => call("retry_keychain").catch(toastProblem));
  const accept = useChange(() => call("accept_new_ledger").catch(toastProblem));
  return (
    <>
      {overview.sample && (
        <section className={styles.banner} aria-label="Sample workspace">
          <FlaskConical aria-hidden />
          <p>
            <strong>Sample workspace.</strong> Its people and messages are invented.
          </p>
          <Button small onClick={() => leaveSample().catch(toastProblem)}>
            Leave the sample
          </Button>
        </section>
      )}
      {state === "keychain_waiting" && (
        <section className={styles.banner} aria-label="Keychain">
          <KeyRound aria-hidden />
          <p>
            <strong>Waiting for the keychain.</strong> If your system asks to unlock it, allow that.
          </p>
        </section>
      )}
      {ofLedger[state] && (
        <ProblemBanner key={state} title={ofLedger[state]} {...wordsOf(state, problem)}>
          {state === "ledger_set_aside" && (
            <Button small busy={accept.isPending} onClick={() => accept.mutate()}>
              Go on without it
            </Button>
          )}
        </ProblemBanner>
      )}
      {ofVault[state] && (
        <ProblemBanner key={state} title={ofVault[state]} {...wordsOf(state, problem)}>
          <Button small busy={unlock.isPending} onClick={() => unlock.mutate()}>
            Retry
          </Button>
        </ProblemBanner>
      )}
    </>
  );
}

function WorkspaceBanner({ connection, named }: { connection: ConnectionStatus; named: boolean }) {
  const { name, state, problem, source, behind_since } = connection;
  const now = useNow();
  const polled = named ? name : undefined;
  const polling = asking.useValue().includes(polled);
  if (!ofWorkspace[state]) return null;
  const title = named ? `${titleOf(connection)}: ${ofWorkspace[state]}` : ofWorkspace[state];
  const coverage = (
    <Button small onClick={showCoverage}>
      See coverage
    </Button>
  );

  // Some apps are always limited, and there is nothing to mend, so this one is not red.
  if (state === "rate_limited") {
    return (
      <section className={styles.banner} aria-label={title}>
        <Hourglass aria-hidden />
        <p>
          <strong>{title}.</strong> {behind_since && `The Board is ${lag(behind_since, now)} behind. `}
          It catches up by itself.
        </p>
        {coverage}
      </section>
    );
  }
  const signedOut = state === "signed_out";
  return (
    <ProblemBanner title={title} {...wordsOf(state, problem)}>
      {(signedOut || state === "server_missing") && (
        <Button small onClick={() => setUp("connect", name)}>
          {source === "token" ? "Paste a new token" : "Change the connection"}
        </Button>
      )}
      {problem?.code === "unknown_channel" ? (
        <Button small onClick={() => setUp("channels", name)}>
          Choose channels
        </Button>
      ) : (
        state === "failing" && coverage
      )}
      <Button small busy={polling} onClick={() => pollWorkspace(polled)}>
        {signedOut ? "I signed in, check again" : "Check again"}
      </Button>
    </ProblemBanner>
  );
}

/** Slack is still read and sorted, so this one is not red. */
export function CrewBanner({ agents }: { agents: CrewStatus }) {
  const { state, line, problem, retry_at, spent_today_usd: spent, daily_cap_usd: cap } = agents;
  // No try gets past the cap.
  const canRetry = !(state === "out_of_budget" && spent > 0 && spent >= cap);
  const now = useNow();
  const retry = useChange(retryCrew);
  useCommands({ retryCrew: canRetry && (() => retry.mutate()) });
  const { message = "", hint = "" } = problem ?? {};
  // The other states' titles are the cause already.
  const [first, details] =
    state === "failing" ? [message, hint] : [hint, message === `${line}.` ? "" : message];
  const next = canRetry && retry_at && `Next try: ${moment(retry_at, now)}.`;
  const gist = [first, next, "Built-in verdicts go on."];
  return (
    <ProblemBanner calm title={line} gist={gist.filter(Boolean).join(" ")} details={details}>
      <Button small onClick={showCrewSettings}>
        Open Settings
      </Button>
      {canRetry && (
        <Button small busy={retry.isPending} onClick={() => retry.mutate()}>
          Try again
        </Button>
      )}
    </ProblemBanner>
  );
}

type Props = { title: string; gist: string; details: string; calm?: boolean; children: ReactNode };

function ProblemBanner({ title, gist, details, calm, children }: Props) {
  const [detailed, setDetailed] = useState(false);
  return (
    <div className={styles.banner} role={calm ? "status" : "alert"} data-problem={!calm || undefined}>
      {calm ? <BotOff aria-hidden /> : <CircleAlert aria-hidden />}
      <p>
        <strong>{title}.</strong> <Hint text={gist} />
      </p>
      {details && (
        <Button small look="quiet" aria-expanded={detailed} onClick={() => setDetailed(!detailed)}>
          Details
        </Button>
      )}
      {children}
      {detailed && details && (
        <div className={styles.details}>
          <Hint text={details} />
        </div>
      )}
    </div>
  );
}

/** What follows a banner's title, and what waits behind Details. Most titles are the cause already. */
function wordsOf(state: State, problem: RadarError | null) {
  const { message = "", hint = "" } = problem ?? {};
  const both = `${message} ${hint}`.trim();
  if (state === "signed_out") return { gist: "It is not read until you do.", details: both };
  if (["vault_unreadable", "ledger_set_aside", "stale"].includes(state)) return { gist: both, details: "" };
  if (state === "failing") return { gist: message, details: hint };
  return { gist: hint, details: message };
}
