import { FolderInput, X } from "lucide-react";
import type { ReactNode } from "react";
import type { ImportProgress } from "../api/generated";
import { Button } from "../parts/Button";
import { count } from "../parts/words";
import { ProblemBanner } from "../shell/ProblemBanner";
import { setUp } from "../shell/place";
import styles from "../shell/shell.module.css";
import { CancelImport, ImportBar, ResumeImport } from "./ImportControls";
import { attempt, describeProgress, describeReport } from "./importing";

/** Above the tabs: how an import goes, and how it ended if the owner was not looking. */
export function ImportBanner({ progress }: { progress: ImportProgress | null }) {
  const { running, cancelled, report, problem } = attempt.useValue();
  const dismiss = <Button small look="quiet" icon={X} aria-label="Dismiss" onClick={attempt.reset} />;
  if (running || progress) {
    return (
      <Banner title="Importing" text={describeProgress(progress)}>
        <ImportBar progress={progress} />
        <CancelImport small />
      </Banner>
    );
  }
  if (cancelled) {
    return (
      <Banner title="The import was cancelled" text="What was read so far is in the Ledger.">
        <ResumeImport small />
        {dismiss}
      </Banner>
    );
  }
  if (problem) {
    return (
      <ProblemBanner title="The import failed" gist={problem.message} details={problem.hint}>
        <ResumeImport small />
        {dismiss}
      </ProblemBanner>
    );
  }
  if (!report) return null;
  const unread = report.unreadable.length;
  return (
    <Banner
      title={describeReport(report)}
      text={unread > 0 ? `${count(unread, "file")} could not be read.` : ""}
    >
      <Button small onClick={() => setUp("import")}>
        Show the report
      </Button>
      {dismiss}
    </Banner>
  );
}

function Banner({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <section className={styles.banner} aria-label="Import">
      <FolderInput aria-hidden />
      <p>
        <strong role="status">{title}.</strong> {text}
      </p>
      {children}
    </section>
  );
}
