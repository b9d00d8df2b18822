import { CircleAlert, FlaskConical, KeyRound } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Overview, RadarError, State } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Hint } from "../parts/notes";
import { goTo, setUp } from "./place";
import { asking, pollNow } from "./polling";
import { leaveSample } from "./sample";
import styles from "./shell.module.css";
import { toastProblem } from "./toast";

const titles: Partial<Record<State, string>> = {
  signed_out: "Sign in to Slack again",
  offline: "Slack cannot be reached",
  rate_limited: "Slack asked for a pause",
  server_missing: "The MCP server is not installed",
  failing: "Slack is not being read in full",
  keychain_locked: "The keychain is locked",
  keychain_absent: "No keychain was found",
  vault_unreadable: "Your settings cannot be read",
};

export function Banners({ overview }: { overview: Overview }) {
  const title = titles[overview.state];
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
      {overview.state === "keychain_waiting" && (
        <section className={styles.banner} aria-label="Keychain">
          <KeyRound aria-hidden />
          <p>
            <strong>Waiting for the keychain.</strong> If your system asks to unlock it, allow that.
          </p>
        </section>
      )}
      {title && <ProblemBanner key={overview.state} title={title} overview={overview} />}
    </>
  );
}

function ProblemBanner({
  title,
  overview: { state, problem, connections },
}: {
  title: string;
  overview: Overview;
}) {
  const [detailed, setDetailed] = useState(false);
  const polling = asking.useValue();
  const unlock = useChange(() => call("retry_keychain").catch(toastProblem));
  const signedOut = state === "signed_out";
  const ofVault = state.startsWith("keychain") || state === "vault_unreadable";
  const { gist, details } = wordsOf(state, problem);

  return (
    <div className={styles.banner} role="alert" data-problem>
      <CircleAlert aria-hidden />
      <p>
        <strong>{title}.</strong> <Hint text={gist} />
      </p>
      {details && (
        <Button small look="quiet" aria-expanded={detailed} onClick={() => setDetailed(!detailed)}>
          Details
        </Button>
      )}
      {signedOut && (
        <Button small onClick={() => setUp("connect")}>
          {connections[0]?.source === "mcp" ? "Change the connection" : "Paste a new token"}
        </Button>
      )}
      {problem?.code === "unknown_channel" && (
        <Button small onClick={() => setUp("channels")}>
          Choose channels
        </Button>
      )}
      {state === "server_missing" && (
        <Button small onClick={() => goTo("settings")}>
          Open Settings
        </Button>
      )}
      {ofVault ? (
        <Button small busy={unlock.isPending} onClick={() => unlock.mutate()}>
          Retry
        </Button>
      ) : (
        state !== "rate_limited" && (
          <Button small busy={polling} onClick={pollNow}>
            {signedOut ? "I signed in, check again" : "Check again"}
          </Button>
        )
      )}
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
  if (state === "signed_out") return { gist: "Nothing is read until you do.", details: both };
  if (state === "vault_unreadable") return { gist: both, details: "" };
  if (state === "failing") return { gist: message, details: hint };
  return { gist: hint, details: message };
}
