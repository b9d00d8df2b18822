// Stand-ins for the components that load after the first paint. React's `lazy` would hold each back for 300 ms.

import { createElement, type FunctionComponent, useEffect } from "react";
import { asProblem } from "../api/client";
import { isLocalised } from "../parts/locale";
import { createStore } from "../parts/store";
import { toastProblem } from "../parts/toast";

type Components = typeof import("./components");

const loaded = createStore<Components | undefined>(undefined);

export function loadTheRest() {
  isLocalised.set(true);
  return import("./components").then(loaded.set, (thrown) => toastProblem(asProblem(thrown)));
}

function standIn<Name extends keyof Components>(name: Name) {
  // biome-ignore lint/correctness/noComponentHookFactories: each is made once, below
  return function StandIn(props: object) {
    const components = loaded.useValue();
    useEffect(() => void (components || loadTheRest()), [components]);
    return components && createElement(components[name] as FunctionComponent, props);
  } as unknown as Components[Name];
}

export const Activity = standIn("Activity");
export const BatchPreview = standIn("BatchPreview");
export const Coverage = standIn("Coverage");
export const DetailPane = standIn("DetailPane");
export const DigestDialog = standIn("DigestDialog");
export const GrantsDialog = standIn("GrantsDialog");
export const Help = standIn("Help");
export const Ledger = standIn("Ledger");
export const ManyRows = standIn("ManyRows");
export const MergeDialog = standIn("MergeDialog");
export const Palette = standIn("Palette");
export const RepositoriesDialog = standIn("RepositoriesDialog");
export const Reports = standIn("Reports");
export const Sessions = standIn("Sessions");
export const Settings = standIn("Settings");
export const Setup = standIn("Setup");
export const SnoozeDialog = standIn("SnoozeDialog");
export const StartDialog = standIn("StartDialog");
export const Team = standIn("Team");
export const UnfoldedRow = standIn("UnfoldedRow");
