import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useEffect, useState } from "react";
import { call } from "../../api/client";
import type { WatchEntry } from "../../api/generated";
import { useChange } from "../../api/queries";
import { Button } from "../../parts/Button";
import { duration } from "../../parts/figures";
import { Dot, Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { useNow } from "../../parts/time";
import { beginEdit } from "../editor/editing";
import { Remarks } from "../Remarks";
import shared from "../Reports.module.css";
import { Scroller } from "../Scroller";
import { lastSaved, runs } from "../state";
import { CompactDialog, RemoveDialog, RerunDialog, RollUpDialog } from "./dialogs";
import { reportsQuery } from "./queries";
import { ReportList } from "./ReportList";
import { ReportView } from "./ReportView";
import { start } from "./running";
import { scheduleOf } from "./words";

const dialogs = { rerun: RerunDialog, rollUp: RollUpDialog, compact: CompactDialog, remove: RemoveDialog };

export function Watch({ watch, chosen }: { watch: WatchEntry; chosen: number | undefined }) {
  const { name, paused } = watch;
  const now = useNow();
  const reports = useQuery(reportsQuery(name));
  const pausing = useChange(() => call("pause_watch", { source: { name }, paused: !paused }));
  const [dialog, setDialog] = useState<keyof typeof dialogs>();
  const Asking = dialog && dialogs[dialog];
  const run = runs.useValue().get(name);
  const busy = !!run && "doing" in run;
  const saved = lastSaved.useValue();
  const entries = reports.data?.toSorted((a, b) => b.id - a.id);
  const entry = entries?.find(({ id }) => id === chosen) ?? entries?.[0];
  // A failed run is stored too, and then tells its own cause.
  const failure =
    run && "problem" in run && run.problem.message !== entry?.problem?.message ? run.problem : null;

  return (
    <Scroller label="Watch">
      <div>
        <h1 className={shared.title} dir="auto">
          {name}
        </h1>
        <p className={page.muted}>
          {watch.line} · {scheduleOf(watch, now).join(" · ")}
          {paused && " · Paused"}
        </p>
      </div>
      <div className={page.inline}>
        <Button look="primary" icon={Play} busy={busy} onClick={() => start("run_watch", name)}>
          Run now
        </Button>
        <Button busy={busy} onClick={() => setDialog("rerun")}>
          Rerun a period…
        </Button>
        <Button busy={busy} onClick={() => setDialog("rollUp")}>
          Roll up…
        </Button>
        <Button onClick={() => beginEdit(name, watch.text)}>Edit</Button>
        <Button look="quiet" busy={pausing.isPending} onClick={() => pausing.mutate()}>
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button look="quiet" disabled={!entry} onClick={() => setDialog("compact")}>
          Compact…
        </Button>
        <Button look="quiet" busy={busy} onClick={() => setDialog("remove")}>
          Remove…
        </Button>
      </div>
      {busy && <Progress {...run} />}
      <Problem problem={failure ?? pausing.error ?? watch.problem} />
      {saved?.name === name && <Remarks {...saved} />}
      <Problem problem={reports.error} retry={reports.refetch} />
      {reports.isPending && <Loading />}
      {entries?.length === 0 && !busy && (
        <p className={page.muted}>No report yet. The first run goes back 14 days from the newest message.</p>
      )}
      {entries && entry && (
        <>
          <ReportList watch={name} entries={entries} chosen={entry.id} />
          <ReportView key={entry.id} entry={entry} />
        </>
      )}
      {Asking && <Asking name={name} onClose={() => setDialog(undefined)} />}
    </Scroller>
  );
}

function Progress({ doing, since }: { doing: string; since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p className={page.inline}>
      <Dot tone="live" />
      <span role="status" aria-label="Progress">
        {doing}. With a model this can take minutes; it goes on while you use the other tabs.
      </span>
      <time className={page.muted}>
        {duration(new Date(since).toISOString(), new Date(now).toISOString())}
      </time>
    </p>
  );
}
