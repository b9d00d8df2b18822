import { FlaskConical, KeyRound } from "lucide-react";
import { call } from "../api/client";
import type { Overview, State } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { toastProblem } from "../parts/toast";
import { ProblemBanner, wordsOf } from "./ProblemBanner";
import { leaveSample } from "./sample";
import styles from "./shell.module.css";

const ofLedger: Partial<Record<State, string>> = {
  ledger_damaged: "The Ledger is damaged",
  ledger_set_aside: "This Ledger is new",
};

const ofVault: Partial<Record<State, string>> = {
  keychain_locked: "The keychain is locked",
  keychain_absent: "No keychain was found",
  vault_unreadable: "Your settings cannot be read",
};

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
