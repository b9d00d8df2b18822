import { BotOff, CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RadarError, State } from "../api/generated";
import { Button } from "../parts/Button";
import { Hint } from "../parts/notes";
import styles from "./shell.module.css";

type Props = { title: string; gist: string; details: string; calm?: boolean; children: ReactNode };

export function ProblemBanner({ title, gist, details, calm, children }: Props) {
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
export function wordsOf(state: State, problem: RadarError | null) {
  const { message = "", hint = "" } = problem ?? {};
  const both = `${message} ${hint}`.trim();
  if (state === "signed_out") return { gist: "It is not read until you do.", details: both };
  if (["vault_unreadable", "ledger_set_aside", "stale"].includes(state)) return { gist: both, details: "" };
  if (state === "failing") return { gist: message, details: hint };
  return { gist: hint, details: message };
}
