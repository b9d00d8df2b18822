import { call } from "../api/client";
import type { Target } from "../api/generated";
import { cache, overviewQuery, refetchAll } from "../api/queries";
import { forgetActs } from "../item/acts";
import { flushDrafts } from "../item/drafts";
import { ledgerFilter } from "../ledger/filter";
import { toast, toastProblem } from "../parts/toast";
import { forgetReports } from "../reports/state";
import { closeItem, follow, goTo } from "./place";

/** The sample is another ledger, so nothing that the window remembers of one may reach the other. */
async function switchLedger(show: boolean) {
  closeItem();
  await flushDrafts();
  await call("show_sample", { show });
  forgetActs();
  ledgerFilter.reset();
  forgetReports();
  toast.reset();
  await cache.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== overviewQuery.queryKey[0] });
  await refetchAll();
}

export function showSample() {
  switchLedger(true).then(() => goTo("board"), toastProblem);
}

export async function leaveSample() {
  if (cache.getQueryData(overviewQuery.queryKey)?.sample) await switchLedger(false);
}

/** Notifications and the tray speak of the owner's ledger. A window that just opened has no overview yet. */
export function followToOwnLedger(target: Target) {
  cache
    .fetchQuery(overviewQuery)
    .then(({ sample }) => (sample ? switchLedger(false) : undefined))
    .then(() => follow(target), toastProblem);
}
