// The import that the owner began. It goes on while they are elsewhere in the window, or have closed it.

import { call } from "../api/client";
import type { ImportProgress, ImportReport, RadarError } from "../api/generated";
import { refetchAll } from "../api/queries";
import { figure } from "../parts/locale";
import { createStore } from "../parts/store";
import { toastProblem } from "../parts/toast";
import { count } from "../parts/words";
import { setUp } from "../shell/place";
import { leaveSample } from "../shell/sample";

type Attempt = {
  /** Empty for an import that an earlier window began. */
  path: string;
  running?: boolean;
  cancelled?: boolean;
  report?: ImportReport;
  problem?: RadarError;
};

export const attempt = createStore<Attempt>({ path: "" });

export function startImport(path: string) {
  setUp("import");
  runImport(path);
}

/** The core skips what it has stored already, so to resume is to import again. */
export function resumeImport() {
  const { path } = attempt.get();
  if (path) return runImport(path);
  attempt.reset();
  setUp("import");
}

async function runImport(path: string) {
  if (attempt.get().running) return;
  attempt.set({ path, running: true });
  const outcome = await leaveSample()
    .then(() => call("import", { path }))
    .then(
      (report) => ({ report }),
      (problem: RadarError) => ({ problem }),
    );
  await refetchAll();
  // A cancel may come too late to stop it.
  const cancelled = "report" in outcome && outcome.report.cancelled;
  attempt.set(cancelled ? { path, cancelled: true } : { path, ...outcome });
}

export function cancelImport() {
  attempt.set({ ...attempt.get(), cancelled: true });
  call("cancel_import").then(refetchAll, (problem: RadarError) => {
    attempt.set({ ...attempt.get(), cancelled: false });
    toastProblem(problem);
  });
}

export function describeProgress(progress: ImportProgress | null): string {
  if (!progress?.files) return "Opening the archive";
  const { files_done, files, messages } = progress;
  return `${figure(files_done)} of ${count(files, "file")} · ${count(messages, "message")}`;
}

export const describeReport = ({ stored }: ImportReport) =>
  stored > 0 ? `Imported ${count(stored, "message")}` : "Nothing new to import";
