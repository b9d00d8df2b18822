import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { Inbox, SearchX } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { call } from "../api/client";
import type { Filter, Item, ItemKey, Overview } from "../api/generated";
import { useDetail } from "../api/queries";
import { canReopen, standing } from "../item/state";
import { WorkState } from "../item/WorkState";
import { ListAndDetail } from "../list/ListAndDetail";
import { Row } from "../list/Row";
import { type List, useList } from "../list/useList";
import { useInUse, useStill } from "../list/useStill";
import { Button } from "../parts/Button";
import { Searched } from "../parts/Found";
import { Empty, Failed } from "../parts/notes";
import { clock, day, inFull, useNow } from "../parts/time";
import { categories, count } from "../parts/words";
import { place } from "../shell/place";
import { Filters } from "./Filters";
import { isNarrowed, ledgerFilter } from "./filter";
import styles from "./Ledger.module.css";
import { wordsToMark } from "./operators";
import { useWorked } from "./useWorked";

const PAGE = 200;
const ROW_HEIGHT = 36;

export function Ledger({ overview }: { overview: Overview }) {
  const filter = ledgerFilter.useValue();
  const { item: open } = place.useValue();
  const element = useRef<HTMLDivElement>(null);
  const pages = useInfiniteQuery({
    queryKey: ["items", filter],
    queryFn: ({ pageParam }) => call("items", { filter, after: pageParam, limit: PAGE }),
    initialPageParam: null as ItemKey | null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const all = useMemo(() => pages.data?.pages.flatMap((page) => page.items) ?? [], [pages.data]);
  const { items, arrivals, admit } = useArrivals(all, pages.isPlaceholderData ? undefined : filter, {
    still: useInUse(element) || open !== undefined,
  });
  const list = useList(
    useMemo(
      () => items.map((item) => ({ id: item.key, keys: [item.key], reopens: canReopen(item) })),
      [items],
    ),
    element,
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: another filter is another list
  useEffect(() => list.restart(), [filter]);

  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => element.current,
    getItemKey: (index) => items[index]?.key ?? index,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    // The cursor's row is always drawn, so that it can hold the focus and be scrolled to.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), list.index])].filter((n) => n >= 0).sort((a, b) => a - b),
  });
  const nearsEnd = (rows.range?.endIndex ?? 0) > items.length - PAGE / 4;
  const { hasNextPage, isFetching, fetchNextPage, error } = pages;
  useEffect(() => {
    if (nearsEnd && hasNextPage && !isFetching && !error) fetchNextPage();
  }, [nearsEnd, hasNextPage, isFetching, error, fetchNextPage]);

  const worked = useWorked(overview);

  return (
    <Searched value={wordsToMark(filter.search)}>
      <ListAndDetail list={list} overview={overview} arrivals={arrivals} admit={admit}>
        <Filters overview={overview} onEnter={() => list.goTo(undefined)} />
        <div ref={element} className={styles.scroller}>
          {filter.search && (error?.code === "bad_request" || error?.code === "unknown_channel") ? (
            <div role="alert">
              <Empty icon={SearchX} title={error.message} text={error.hint}>
                <Button onClick={ledgerFilter.reset}>Clear the search and filters</Button>
              </Empty>
            </div>
          ) : error ? (
            <Failed problem={error} retry={pages.refetch} />
          ) : (
            <ul
              aria-label="Items"
              aria-busy={pages.isPlaceholderData}
              style={{ height: rows.getTotalSize() }}
            >
              {rows.getVirtualItems().map(({ index, start }) => {
                const item = items[index];
                return (
                  item && (
                    <LedgerRow
                      key={item.key}
                      {...{ item, list, index, start }}
                      worked={worked.has(item.key)}
                      measure={rows.measureElement}
                    />
                  )
                );
              })}
            </ul>
          )}
          {pages.isSuccess && items.length === 0 && <NoItems narrowed={isNarrowed(filter)} />}
        </div>
      </ListAndDetail>
    </Searched>
  );
}

/** Holds back the items that came in above the top row while the list is in use. */
function useArrivals(all: Item[], filter: Filter | undefined, { still }: { still: boolean }) {
  const top = all[0]?.key;
  const [seen, admit] = useStill(
    useMemo(() => ({ top, filter }), [top, filter]),
    still,
  );
  const found = seen.filter === filter ? all.findIndex(({ key }) => key === seen.top) : -1;
  if (found < 0 && (seen.top !== top || seen.filter !== filter)) admit();
  const arrivals = Math.max(0, found);
  return { items: useMemo(() => all.slice(arrivals), [all, arrivals]), arrivals, admit };
}

type RowProps = {
  item: Item;
  list: List;
  index: number;
  start: number;
  worked: boolean;
  measure: (row: Element | null) => void;
};

function LedgerRow({ item, list, index, start, worked, measure }: RowProps) {
  const work = useDetail(worked ? item.key : undefined).data?.work;
  const now = useNow();
  const posted = day(item.posted_at, now);
  const replies = item.reply_count > 0 && count(item.reply_count, "reply", "replies");
  return (
    <Row
      ref={measure}
      data-index={index}
      style={{ top: start }}
      list={list}
      item={item}
      dimmed={item.status === "noise" || item.status === "resolved"}
      tags={[item.status !== "noise" && standing(item)]}
      marks={work && <WorkState work={work} />}
      note={[categories[item.category], replies, item.user_name].filter(Boolean).join(" · ")}
      when={
        <time dateTime={item.posted_at} title={inFull(item.posted_at)}>
          {posted === "today" ? clock(item.posted_at) : posted}
        </time>
      }
      lead={
        <input
          type="checkbox"
          aria-label="Select"
          tabIndex={-1}
          checked={list.ticked.has(item.key)}
          onChange={() => list.toggle(item.key)}
        />
      }
    />
  );
}

function NoItems({ narrowed }: { narrowed: boolean }) {
  return narrowed ? (
    <Empty
      icon={SearchX}
      title="No item matches"
      text="Search looks in messages and their replies. It also takes from:ana, in:#help, is:open and after:monday."
    >
      <Button onClick={ledgerFilter.reset}>Clear the search and filters</Button>
    </Empty>
  ) : (
    <Empty
      icon={Inbox}
      title="The Ledger is empty"
      text="Every message that is read or imported is kept here."
    />
  );
}
