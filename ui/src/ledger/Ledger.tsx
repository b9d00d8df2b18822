import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Inbox, SearchX } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { call } from "../api/client";
import type { Filter, Item, ItemKey, Overview } from "../api/generated";
import { canReopen } from "../item/state";
import { ListAndDetail } from "../list/ListAndDetail";
import rowStyles from "../list/list.module.css";
import { RowFrame } from "../list/RowFrame";
import { useList } from "../list/useList";
import { useInUse, useStill } from "../list/useStill";
import { useWindowed } from "../list/useWindowed";
import { Button } from "../parts/Button";
import { Searched } from "../parts/Found";
import { Empty, Failed, Loading } from "../parts/notes";
import { place } from "../shell/place";
import { hasSeveral } from "../shell/workspaces";
import { Filters } from "./Filters";
import { isNarrowed, ledgerFilter } from "./filter";
import styles from "./Ledger.module.css";
import { LedgerRow } from "./LedgerRow";
import { wordsToMark } from "./operators";
import { useWorked } from "./useWorked";

const PAGE = 200;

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

  const rows = useWindowed(items, element, list.index);
  const nearsEnd = (rows.range?.endIndex ?? 0) > items.length - PAGE / 4;
  const { hasNextPage, isFetching, fetchNextPage, error } = pages;
  useEffect(() => {
    if (nearsEnd && hasNextPage && !isFetching && !error) fetchNextPage();
  }, [nearsEnd, hasNextPage, isFetching, error, fetchNextPage]);

  const worked = useWorked(overview);
  const several = hasSeveral(overview);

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
              className={rowStyles.windowed}
              aria-label="Items"
              aria-busy={pages.isPlaceholderData}
              style={{ height: rows.getTotalSize() }}
            >
              {rows.getVirtualItems().map(({ index, start }) => {
                const item = items[index];
                if (!item) return null;
                const seat = list.seatOf(item.key);
                const placing = { index, top: start, measure: rows.measureElement };
                return (
                  <RowFrame key={item.key} itemKey={item.key} {...{ seat, placing }}>
                    <LedgerRow
                      {...seat}
                      item={item}
                      workspace={several ? item.workspace : null}
                      worked={worked.has(item.key)}
                    />
                  </RowFrame>
                );
              })}
            </ul>
          )}
          {pages.isPending && <Loading />}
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
