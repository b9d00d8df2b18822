import {
  type MouseEvent,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { restForKeys } from "../api/changes";
import type { Action, ItemKey } from "../api/generated";
import { useCommands } from "../commands/registry";
import { act, restored } from "../item/acts";
import { useStable } from "../parts/useStable";
import { closeItem, openItem, place } from "../shell/place";

/** A stop for the cursor: a row, whose id is its key, or a control between rows, which covers no keys. */
export type Line = { id: string; keys: ItemKey[]; reopens?: boolean };
export type List = ReturnType<typeof useList>;

/** What a row knows of its list. It is the same from key to key, but for the rows that the key concerns. */
export type Seat = ReturnType<List["seatOf"]>;

/**
 * The cursor and the selection of a list. Both go by id, so they stay put when rows come and go. `lines` must
 * keep its identity between renders, or each key would cost as much as the list is long.
 */
export function useList(lines: Line[], element: RefObject<HTMLElement | null>) {
  const { item: open } = place.useValue();
  const [picked, setPicked] = useState<string>();
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [reveals, setReveals] = useState(0);
  const lastIndex = useRef(0);

  const indexes = useMemo(() => new Map(lines.map(({ id }, index) => [id, index])), [lines]);
  const indexOf = (id: string | undefined) => indexes.get(id ?? "") ?? -1;
  const found = indexOf(open ?? picked);
  const index = found >= 0 ? found : Math.min(picked ? lastIndex.current : 0, lines.length - 1);
  // An item can be open without a row: from a notification, say.
  const current = open && found < 0 ? { id: open, keys: [open] } : lines[index];
  const selection = useMemo(() => {
    const ordered = [...ticked].flatMap((id) => indexes.get(id) ?? []).sort((a, b) => a - b);
    return ordered.flatMap((index) => lines[index] ?? []);
  }, [ticked, indexes, lines]);
  const subjects = !open && selection.length > 0 ? selection : current?.keys.length ? [current] : [];

  useLayoutEffect(() => {
    lastIndex.current = Math.max(0, index);
    if (open) setPicked(open);
  }, [index, open]);

  useLayoutEffect(() => {
    if (reveals === 0 && !open) return;
    const line = element.current?.querySelector<HTMLElement>("[data-cursor]");
    if (lastIndex.current === 0) element.current?.scrollTo(0, 0);
    line?.scrollIntoView({ block: "nearest" });
    if (!open) line?.querySelector<HTMLElement>("[data-main]")?.focus({ preventScroll: true });
  }, [reveals, open, element]);

  function goTo(line: Line | undefined) {
    restForKeys();
    if (open && line?.keys.length) openItem(line.id);
    else if (open) closeItem();
    setPicked(line?.id);
    setReveals((n) => n + 1);
  }

  const returned = restored.useValue();
  useEffect(() => {
    if (returned.length === 0) return;
    restored.reset();
    const line = lines.find(({ id }) => returned.includes(id));
    if (line) goTo(line);
  });

  /** The first line that fits, from one index on in one direction. */
  function seek(from: number, by: 1 | -1, fits: (line: Line) => boolean) {
    for (let at = from, line = lines[at]; line; at += by, line = lines[at]) if (fits(line)) return line;
  }

  function step(by: 1 | -1) {
    const from = by > 0 && open && found < 0 ? index : index + by;
    const next = seek(from, by, ({ keys }) => !open || keys.length > 0);
    if (next || !open) goTo(next ?? current);
  }

  const toggle = useStable((id: string) => {
    restForKeys();
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((other) => other !== id) : [...ticked, id]));
    setPicked(id);
  });

  /** Acts on these rows, and moves on to the next one. */
  const actOn = useStable((rows: Line[], action: Action) => {
    const ids = new Set(rows.map(({ id }) => id));
    act([...new Set(rows.flatMap(({ keys }) => keys))], action);
    setTicked(new Set([...ticked].filter((id) => !ids.has(id))));
    if (!current || !ids.has(current.id) || (open && action.kind === "reopen")) return;
    const stays = ({ id, keys }: Line) => keys.length > 0 && !ids.has(id);
    goTo(found < 0 && open ? undefined : (seek(index, 1, stays) ?? seek(index, -1, stays)));
  });

  /** A plain click opens the row. With Mod it is selected, with Shift all rows up to it are. */
  const click = useStable((id: ItemKey, event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey) return toggle(id);
    if (!event.shiftKey) return openItem(id);
    const to = indexOf(id);
    const range = lines.slice(Math.min(index, to), Math.max(index, to) + 1).filter(({ keys }) => keys.length);
    setTicked(new Set([...ticked, ...range.map((line) => line.id)]));
    setPicked(id);
  });

  const clear = () => setTicked(new Set());
  function restart() {
    clear();
    setPicked(undefined);
    element.current?.scrollTo(0, 0);
  }

  const key = current?.keys.length ? current.id : undefined;
  useCommands({
    next: () => step(1),
    previous: () => step(-1),
    open: !open && !!key && (() => openItem(key)),
    select: !open && !!key && (() => toggle(key)),
    back: open ? closeItem : selection.length > 0 && clear,
  });

  // The focus was in the detail, so it goes back to the row.
  useEffect(() => (open ? () => setReveals((n) => n + 1) : undefined), [open]);

  const cursor = current?.id;
  return {
    restart,
    open,
    cursor,
    key,
    index,
    indexOf,
    selection,
    subjects,
    setPicked,
    goTo,
    clear,
    actOn,
    seatOf: (id: ItemKey) => ({ isCursor: id === cursor, isTicked: ticked.has(id), click, toggle, actOn }),
  };
}
