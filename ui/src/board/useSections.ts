import { useMemo } from "react";
import type { Board, GroupId, ItemKey } from "../api/generated";
import { leaving, touched } from "../item/acts";
import { useStill } from "../list/useStill";
import { arrange, keysOf, newRows } from "./sections";

type View = { inUse: boolean; open: ItemKey | undefined; whole: GroupId[] };

/** The Board's sections, less the rows that leave and those that came while it was in use. A move keeps them. */
export function useSections(board: Board, { inUse, open, whole }: View) {
  const [seen, admit] = useStill(board, inUse || open !== undefined);
  const gone = leaving.useValue();
  const fresh = useMemo(() => newRows(board, seen), [board, seen]);
  const opened = fresh.find((row) => keysOf(row).some((key) => key === open));
  const { sections, waiting } = useMemo(() => {
    const arrivals = fresh.filter((row) => row !== opened && !keysOf(row).some((key) => touched.has(key)));
    return arrange(board, { arrivals, leaving: gone.flat(), whole });
  }, [board, fresh, opened, gone, whole]);

  // Rows that were let in because the list ran empty count as seen from then on.
  if (waiting === 0 && seen !== board) admit();
  return { sections, seen, arrivals: waiting, admit };
}
