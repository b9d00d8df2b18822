import type { Board, GroupId, ItemKey, Row } from "../api/generated";
import type { Line } from "../list/useList";

/** How many rows a group shows until all are asked for. */
export const SHORT = 5;

export type Section = {
  id: GroupId;
  title: string;
  total: number;
  /** Than `total`, which counts only the latest. */
  hasMore: boolean;
  fold: boolean;
  /** The rows that the window has, of which the first are `shown`. */
  rows: Row[];
  shown: Row[];
};

type View = {
  /** The rows that wait behind "N new". */
  arrivals: Row[];
  leaving: ItemKey[];
  /** The groups and folds that show all their rows. */
  whole: GroupId[];
};

export const keysOf = (row: Row): ItemKey[] => (row.members.length > 0 ? row.members : [row.key]);

const rowsOf = ({ needs }: Board) => needs.groups.flatMap((group) => group.rows);

/** The rows with no item that stood on the Board as it was `seen`. */
export function newRows(board: Board, seen: Board): Row[] {
  if (board === seen) return [];
  const known = new Set(rowsOf(seen).flatMap(keysOf));
  return rowsOf(board).filter((row) => !keysOf(row).some((key) => known.has(key)));
}

/** What the Board draws, and how many rows it holds back. */
export function arrange(board: Board, { arrivals, leaving, whole }: View) {
  const gone = new Set(leaving);
  const waiting = new Set(arrivals.filter(({ key }) => !gone.has(key)));
  const isShown = (row: Row) => !gone.has(row.key) && !waiting.has(row);
  // With nothing else on show, holding rows back would look like an empty Board.
  if (!board.needs.groups.some(({ rows }) => rows.some(isShown))) waiting.clear();

  const sections = [...board.needs.groups, ...board.folds].map((group): Section => {
    const { id, title } = group;
    const fold = board.folds.includes(group);
    const rows = group.rows.filter(isShown);
    const shown = whole.includes(id) ? rows : rows.slice(0, fold ? 0 : SHORT);
    const total = group.total - (group.rows.length - rows.length);
    return { id, title, total, hasMore: group.has_more ?? false, fold, rows, shown };
  });
  return { sections: sections.filter(({ total }) => total > 0), waiting: waiting.size };
}

export function linesOf(sections: Section[]): Line[] {
  const lines: Line[] = [];
  for (const { id, fold, rows, shown } of sections) {
    if (fold) lines.push({ id: `fold/${id}`, keys: [] });
    for (const row of shown) {
      lines.push({
        id: row.key,
        keys: keysOf(row),
        reopens: row.action === "reopen" || id === "looks_resolved",
      });
    }
    if (shown.length > 0 && shown.length < rows.length) lines.push({ id: `more/${id}`, keys: [] });
  }
  return lines;
}

/** The row of a line, found by the line's place among those of `linesOf`. */
export function rowAt(sections: Section[], index: number, indexOf: (id: string) => number): Row | undefined {
  return sections.map(({ shown }) => shown[0] && shown[index - indexOf(shown[0].key)]).find(Boolean);
}
