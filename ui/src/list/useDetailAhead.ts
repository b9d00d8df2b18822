import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { isBoardLong } from "../api/changes";
import type { Detail, ItemKey } from "../api/generated";
import { detailQuery } from "../api/queries";

const RESTS_AFTER_MS = 200;

/** A row's detail, before it is opened. On a long Board each costs the core more, so rows in passing get none. */
export function useDetailAhead(key: ItemKey | undefined): Detail | undefined {
  const [restedOn, setRestedOn] = useState<ItemKey>();
  const waits = isBoardLong() && restedOn !== key;
  useEffect(() => {
    if (!waits) return;
    const timer = setTimeout(setRestedOn, RESTS_AFTER_MS, key);
    return () => clearTimeout(timer);
  }, [waits, key]);
  return useQuery({ ...detailQuery(key ?? ""), enabled: key !== undefined && !waits }).data;
}
