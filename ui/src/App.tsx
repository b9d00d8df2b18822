import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { followChange } from "./api/changes";
import { onChanged } from "./api/client";
import { closeWindow, onDesktop, onFileDrop, onTarget } from "./api/desktop";
import { cache, overviewQuery, refetchAll } from "./api/queries";
import { Commands } from "./commands/Commands";
import { useCommands } from "./commands/registry";
import { flushDrafts, flushDraftsOnLeaving } from "./item/drafts";
import { Setup } from "./later/standIns";
import { isLocalised } from "./parts/locale";
import { Failed, Loading } from "./parts/notes";
import { toastProblem } from "./parts/toast";
import { attempt, startImport } from "./setup/importing";
import { Banners } from "./shell/Banners";
import { CrashGuard } from "./shell/CrashGuard";
import { place } from "./shell/place";
import { followToOwnLedger } from "./shell/sample";
import styles from "./shell/shell.module.css";
import { Tabs } from "./shell/Tabs";
import { Toaster } from "./shell/Toaster";

export function App() {
  useEffect(() => onChanged(followChange), []);
  useEffect(() => onTarget(followToOwnLedger), []);
  useEffect(() => onFileDrop(startImport), []);
  useEffect(flushDraftsOnLeaving, []);
  useCommands({ close: onDesktop() && (() => flushDrafts().then(closeWindow).catch(toastProblem)) });

  return (
    <QueryClientProvider client={cache}>
      <div className={styles.window}>
        <CrashGuard>
          <Content />
        </CrashGuard>
        <Toaster />
      </div>
      <Commands />
    </QueryClientProvider>
  );
}

function Content() {
  const { data: overview, error } = useQuery(overviewQuery);
  // Numbers are spelled all over the window.
  isLocalised.useValue();
  const { running } = attempt.useValue();
  const { setup } = place.useValue();
  if (error) return <Failed problem={error} retry={refetchAll} />;
  if (!overview) return <Loading />;
  const hasBoard = !overview.first_run || overview.sample || overview.importing || running;
  if (!setup && hasBoard) return <Tabs overview={overview} />;
  return (
    <>
      <Banners overview={overview} />
      <Setup step={setup} />
    </>
  );
}
