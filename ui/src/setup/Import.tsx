import { useQuery } from "@tanstack/react-query";
import { FolderInput } from "lucide-react";
import { useEffect } from "react";
import { onDesktop, pickArchive } from "../api/desktop";
import type { ArchiveKind, ImportProgress, ImportReport } from "../api/generated";
import { overviewQuery } from "../api/queries";
import { Button } from "../parts/Button";
import { Labelled } from "../parts/Labelled";
import { figure } from "../parts/locale";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { toastProblem } from "../parts/toast";
import { capitalised, count } from "../parts/words";
import { goTo } from "../shell/place";
import { CancelImport, ImportBar, ResumeImport } from "./ImportControls";
import { attempt, describeProgress, describeReport, startImport } from "./importing";
import styles from "./Setup.module.css";

const LISTED_PROBLEMS = 5;

const kinds: Record<ArchiveKind, string> = {
  export: "The Slack export",
  grid_export: "The Enterprise export",
  slackdump_export: "The slackdump export",
  slacrawl: "The slacrawl database",
  original_ledger: "The earlier Slack Radar’s ledger",
};

export function Import() {
  const { path, running, cancelled, report, problem } = attempt.useValue();
  const { importing = null, first_run } = useQuery(overviewQuery).data ?? {};
  // An outcome that was seen here needs no banner.
  useEffect(() => () => void (attempt.get().running || attempt.get().cancelled || attempt.reset()), []);
  if (running || importing) return <Progress path={path} progress={importing} />;
  if (cancelled) return <Cancelled path={path} hasBoard={!first_run} />;
  if (report) return <Report report={report} />;

  const pick = (folder: boolean) =>
    pickArchive(folder).then((picked) => (picked ? startImport(picked) : undefined), toastProblem);
  return (
    <form
      className={page.stack}
      onSubmit={(event) => {
        event.preventDefault();
        startImport(path.trim());
      }}
    >
      <header>
        <h1>Open an archive</h1>
        <p>
          An export from Slack or slackdump (zip or folder), a slacrawl database, or the earlier Slack Radar’s
          ledger.json. It is read on this computer only.
        </p>
      </header>
      {onDesktop() && (
        <div className={styles.drop}>
          <FolderInput aria-hidden />
          <p>Drop the file or folder on this window</p>
          <div className={page.inline}>
            <Button onClick={() => pick(false)}>Choose a file</Button>
            <Button onClick={() => pick(true)}>Choose a folder</Button>
          </div>
        </div>
      )}
      <Labelled
        label="Path of the archive"
        name="path"
        autoFocus
        value={path}
        onChange={(event) => attempt.set({ path: event.target.value })}
      />
      <Problem problem={problem} />
      <footer>
        <Button type="submit" look="primary" disabled={!path.trim()}>
          Import
        </Button>
      </footer>
    </form>
  );
}

function Progress({ path, progress }: { path: string; progress: ImportProgress | null }) {
  return (
    <div className={page.stack}>
      <header>
        <h1>Importing…</h1>
        <p>{path}</p>
      </header>
      <ImportBar progress={progress} />
      <p className={page.muted}>{describeProgress(progress)}</p>
      <footer>
        <Button look="primary" onClick={() => goTo("board")}>
          Use the Board meanwhile
        </Button>
        <CancelImport />
      </footer>
    </div>
  );
}

function Cancelled({ path, hasBoard }: { path: string; hasBoard: boolean }) {
  return (
    <div className={page.stack}>
      <header>
        <h1>The import was cancelled</h1>
        <p>{path}</p>
      </header>
      <p>What was read so far is in the Ledger, and is not added a second time.</p>
      <footer>
        <ResumeImport />
        {hasBoard && <Button onClick={() => goTo("board")}>Show the Board</Button>}
        <Button onClick={attempt.reset}>Open another</Button>
      </footer>
    </div>
  );
}

function Report({ report }: { report: ImportReport }) {
  const { unreadable, taken_over } = report;
  const marks: [string, number][] = [
    ["Verdicts taken over", taken_over.verdicts],
    ["Drafts taken over", taken_over.drafts],
    ["Handled marks taken over", taken_over.handled],
  ];
  const figures: [string, number][] = [
    ["New items", report.new_items],
    ["New replies", report.new_replies],
    ["In the Ledger already", report.known],
    ...marks.filter(([, n]) => n > 0),
    ...report.skipped.map(({ why, count }): [string, number] => [`Skipped: ${why}`, count]),
  ];
  return (
    <div className={page.stack}>
      <header>
        <h1>{describeReport(report)}</h1>
        <p>
          {kinds[report.kind]} has {count(report.messages, "message")} in {count(report.channels, "channel")}.
          {unreadable.length > 0 && ` ${count(unreadable.length, "file")} could not be read.`}
        </p>
      </header>
      <dl className={styles.figures}>
        {figures.map(([what, n]) => (
          <div key={what}>
            <dt>{capitalised(what)}</dt>
            <dd>{figure(n)}</dd>
          </div>
        ))}
      </dl>
      {unreadable.slice(0, LISTED_PROBLEMS).map((problem) => (
        <Problem key={problem.message} problem={problem} />
      ))}
      <footer>
        <Button look="primary" autoFocus onClick={() => goTo("board")}>
          Show the Board
        </Button>
        <Button onClick={attempt.reset}>Open another</Button>
      </footer>
    </div>
  );
}
