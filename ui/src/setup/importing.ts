import { call } from "../api/client";
import type { ImportReport, RadarError } from "../api/generated";
import { refetchAll } from "../api/queries";
import { createStore } from "../parts/store";
import { setUp } from "../shell/place";
import { leaveSample } from "../shell/sample";

type Attempt = { path: string; running?: boolean; report?: ImportReport; problem?: RadarError };

export const attempt = createStore<Attempt>({ path: "" });

export async function startImport(path: string) {
  setUp("import");
  if (attempt.get().running) return;
  attempt.set({ path, running: true });
  const outcome = await leaveSample()
    .then(() => call("import", { path }))
    .then(
      (report) => ({ report }),
      (problem: RadarError) => ({ problem }),
    );
  await refetchAll();
  attempt.set({ path, ...outcome });
}
