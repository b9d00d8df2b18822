import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { onChanged } from "./api/client";
import { closeWindow, onDesktop, onFileDrop, onTarget } from "./api/desktop";
import { cache, followChange, overviewQuery, refetchAll } from "./api/queries";
import { Hotkeys } from "./commands/Hotkeys";
import { useCommands } from "./commands/registry";
import { flushDrafts, flushDraftsOnLeaving } from "./item/drafts";
import { Failed } from "./parts/notes";
import { toastProblem } from "./parts/toast";
import { startImport } from "./setup/importing";
import { Setup } from "./setup/Setup";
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
      <Hotkeys />
    </QueryClientProvider>
  );
}

function Content() {
  const { data: overview, error } = useQuery(overviewQuery);
  const { setup } = place.useValue();
  if (error) return <Failed problem={error} retry={refetchAll} />;
  if (!overview) return null;
  if (!setup && (!overview.first_run || overview.sample)) return <Tabs overview={overview} />;
  return (
    <>
      <Banners overview={overview} />
      <Setup step={setup} />
    </>
  );
}
