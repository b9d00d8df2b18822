import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Priority, RadarError } from "../api/generated";
import { Button } from "./Button";
import styles from "./notes.module.css";
import { priorities } from "./words";

type ProblemProps = {
  problem: RadarError | null | undefined;
  retry?: () => void;
  id?: string;
  children?: ReactNode;
};

/** A failure's cause and remedy, at the place where it happened. */
export function Problem({ problem, retry, id, children }: ProblemProps) {
  if (!problem) return null;
  return (
    <div className={styles.problem} role="alert" id={id}>
      <CircleAlert aria-hidden />
      <p>
        {problem.message}{" "}
        <span>
          <Hint text={problem.hint} />
        </span>
      </p>
      {retry && (
        <Button small onClick={() => retry()}>
          Try again
        </Button>
      )}
      {children}
    </div>
  );
}

/** What to know beforehand. It is no failure. */
export function Caution({ children }: { children: ReactNode }) {
  return (
    <div className={styles.caution}>
      <Info aria-hidden />
      <p>{children}</p>
    </div>
  );
}

/** A remedy from the core, which puts commands and settings' keys between backticks. */
export function Hint({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
    index % 2 === 1 ? <code key={index}>{part}</code> : part,
  );
}

type EmptyProps = { icon: LucideIcon; title: string; text?: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className={styles.empty}>
      <Icon aria-hidden />
      <h2>{title}</h2>
      {text && (
        <p>
          <Hint text={text} />
        </p>
      )}
      {children && <div>{children}</div>}
    </div>
  );
}

/** Stands in for a whole screen that could not be read. */
export function Failed({ problem, retry }: { problem: RadarError; retry: () => void }) {
  return (
    <div role="alert" className={styles.failed}>
      <Empty icon={CircleAlert} title={problem.message} text={problem.hint}>
        <Button onClick={() => retry()}>Try again</Button>
      </Empty>
    </div>
  );
}

/** Stands in for a screen that is being read. It shows only if that takes a while. */
export function Loading() {
  return <div className={styles.loading} role="progressbar" aria-label="Loading" />;
}

export function PriorityMark({ priority }: { priority: Priority }) {
  return (
    <span className={styles.priority} data-priority={priority} title={priorities[priority]}>
      {priority.toUpperCase()}
    </span>
  );
}

export function Tag({ children }: { children: ReactNode }) {
  return <span className={styles.tag}>{children}</span>;
}

export type Tone = "live" | "idle" | "problem";

export function Dot({ tone }: { tone: Tone }) {
  return <span className={styles.dot} data-tone={tone} aria-hidden />;
}
