import type { Category, Filter } from "../../api/generated";
import { ledgerFilter } from "../../ledger/filter";
import { goTo } from "../../shell/place";

/** Opens the Ledger on what a figure counted. */
export function showItems(filter: Filter, category?: Category) {
  ledgerFilter.set(category ? { ...filter, category: [category] } : filter);
  goTo("ledger");
}
