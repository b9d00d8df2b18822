/** For a query that reads much of the ledger: it runs when its view opens and on Refresh, not on each change. */
export const onOpening = { meta: { onDemand: true }, gcTime: 0 };
