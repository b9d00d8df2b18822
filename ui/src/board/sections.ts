import type { Board, GroupId, ItemKey, Row } from "../api/generated";
import type { Line } from "../list/useList";

export const SHORT = 5;
/** A fold or a long group opens this many rows at a time, so that thousands never slow the window. */
export const STEP = 50;

export type Section = {
  id: GroupId;
  title: string;
  total: number;
  fold: boolean;
  /** The rows that the window has, of which the first are `shown`. */
  rows: Row[];
  shown: Row[];
};

type View = {
  /** The Board as it was when the owner began to use the list. */
  seen: Board;
  leaving: ReadonlySet<ItemKey>;
  touched: ReadonlySet<ItemKey>;
  limits: Partial<Record<GroupId, number>>;
  open?: ItemKey;
};

export const keysOf = (row: Row): ItemKey[] => (row.members.length > 0 ? row.members : [row.key]);

/** What the Board draws, and how many rows wait behind "N new". */
export function arrange(board: Board, { seen, leaving, touched, limits, open }: View) {
  const here = (row: Row) => !leaving.has(row.key);
  const rowsOf = ({ needs }: Board) => needs.groups.flatMap((group) => group.rows);
  const known = new Set(rowsOf(seen).flatMap(keysOf));
  const isKnown = (row: Row) => keysOf(row).some((key) => known.has(key) || touched.has(key) || key === open);
  const present = rowsOf(board).filter(here);
  // With nothing else on show, holding rows back would look like an empty Board.
  const waiting = new Set(present.some(isKnown) ? present.filter((row) => !isKnown(row)) : []);

  const sections = [...board.needs.groups, ...board.folds].map((group): Section => {
    const fold = board.folds.includes(group);
    const rows = group.rows.filter((row) => here(row) && !waiting.has(row));
    const limit = limits[group.id] ?? (fold ? 0 : SHORT);
    const total = group.total - (group.rows.length - rows.length);
    return { id: group.id, title: group.title, total, fold, rows, shown: rows.slice(0, limit) };
  });
  return { sections: sections.filter(({ total }) => total > 0), arrivals: waiting.size };
}

export function linesOf(sections: Section[]): Line[] {
  return sections.flatMap(({ id, fold, rows, shown }) => [
    ...(fold ? [{ id: `fold/${id}`, keys: [] }] : []),
    ...shown.map((row) => ({
      id: row.key,
      keys: keysOf(row),
      reopens: row.action === "reopen" || id === "looks_resolved",
    })),
    ...(shown.length > 0 && shown.length < rows.length ? [{ id: `more/${id}`, keys: [] }] : []),
  ]);
}
