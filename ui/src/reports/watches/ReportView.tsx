import { useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { useEffect } from "react";
import type { ReportEntry } from "../../api/generated";
import { Button } from "../../parts/Button";
import { copy } from "../../parts/copy";
import { Fold } from "../../parts/Fold";
import { Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { Markdown } from "../Markdown";
import { Remarks } from "../Remarks";
import shared from "../Reports.module.css";
import { reportQuery } from "./queries";

export function ReportView({ entry }: { entry: ReportEntry }) {
  const { data: report, error, refetch } = useQuery(reportQuery(entry.id));
  // Compacting keeps the memory and a purge does not, which only the core can tell apart.
  const isOutdated = !!report?.is_kept && !entry.is_kept;
  useEffect(() => void (isOutdated && refetch()), [isOutdated, refetch]);

  if (entry.problem) {
    return (
      <article className={page.stack} aria-label="Report">
        <Problem problem={entry.problem} />
        <p className={page.muted}>
          It failed, so nothing has moved: the next run goes on from the last good one.
        </p>
      </article>
    );
  }
  if (!report || isOutdated) return error ? <Problem problem={error} retry={refetch} /> : <Loading />;
  return (
    <article className={page.stack} aria-label="Report">
      {report.is_kept ? (
        <div className={shared.bar}>
          <p className={page.meta}>{report.model ? `Written by ${report.model}` : "No model wrote this"}</p>
          <Button small icon={Copy} onClick={() => copy(report.markdown)}>
            Copy
          </Button>
        </div>
      ) : (
        <p className={page.muted}>This report was compacted or purged, so its text is gone.</p>
      )}
      <Remarks warnings={report.warnings} />
      {report.is_kept && <Markdown text={report.markdown} />}
      {report.memory && (
        <Fold title="Memory left for the next run">
          <pre className={shared.verbatim}>{report.memory}</pre>
        </Fold>
      )}
    </article>
  );
}
