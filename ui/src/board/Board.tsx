import { useQuery } from "@tanstack/react-query";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Board as BoardData, GroupId, ItemKey, Overview, Row, Time } from "../api/generated";
import { boardQuery } from "../api/queries";
import { Chat } from "../chat/Chat";
import { useCommands } from "../commands/registry";
import { dispatch } from "../fix/dispatch";
import { ListAndDetail } from "../list/ListAndDetail";
import type { Placing } from "../list/RowFrame";
import { useList } from "../list/useList";
import { useInUse, useStill } from "../list/useStill";
import { Failed, Loading } from "../parts/notes";
import { day, useNow } from "../parts/time";
import { hasCrew, isCrewOn } from "../shell/crew";
import { goTo, place } from "../shell/place";
import { hasSeveral } from "../shell/workspaces";
import { Batches } from "./Batches";
import styles from "./Board.module.css";
import { BoardRow } from "./BoardRow";
import { Emptiness } from "./Emptiness";
import { FixesInFlight, fixLines } from "./FixesInFlight";
import { GroupSection } from "./GroupSection";
import { NowStrip } from "./NowStrip";
import { pressButton } from "./pressButton";
import { Skips, skipLines } from "./Skips";
import { linesOf, rowAt, type Section } from "./sections";
import { Today } from "./Today";
import { useSections } from "./useSections";

export function Board({ overview }: { overview: Overview }) {
  const { data, error, refetch } = useQuery(boardQuery);
  if (error) return <Failed problem={error} retry={refetch} />;
  return data ? <Needs board={data} overview={overview} /> : <Loading />;
}

function Needs({ board, overview }: { board: BoardData; overview: Overview }) {
  const { item: open } = place.useValue();
  const scroller = useRef<HTMLDivElement>(null);
  const groups = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState<GroupId[]>([]);
  const [unfolded, setUnfolded] = useState<ItemKey[]>([]);
  const [fixesOpen, setFixesOpen] = useState(false);
  const [allSkips, setAllSkips] = useState(false);
  const crewOn = isCrewOn(overview);
  const several = useMemo(() => hasSeveral(overview), [overview]);
  const inUse = useInUse(groups);
  const [said] = useStill(board.lead_today, inUse);
  const { sections, seen, arrivals, admit } = useSections(board, { inUse, open, whole });

  const { groupsOnly, resolved, otherFolds, lines, asOf, hasFixes } = useMemo(() => {
    const groupsOnly = sections.filter(({ fold }) => !fold);
    const resolved = sections.filter(({ id }) => id === "looks_resolved");
    const otherFolds = sections.filter(({ id, fold }) => fold && id !== "looks_resolved");
    const lines = linesOf(groupsOnly).concat(
      skipLines(board.skips, allSkips),
      linesOf(resolved),
      fixLines(board.fixes, fixesOpen),
      linesOf(otherFolds),
    );
    const asOf = sections.map(({ shown }) => shown.find((row) => row.as_of)?.as_of).find(Boolean);
    const hasFixes = sections.some(({ shown }) => shown.some((row) => row.fix || row.hand_off));
    return { groupsOnly, resolved, otherFolds, lines, asOf, hasFixes };
  }, [sections, board, allSkips, fixesOpen]);
  const list = useList(lines, scroller);
  // The benchmark reads when the first rows were painted.
  useLayoutEffect(() => {
    requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
  }, []);

  const setFolded = useCallback(
    (key: ItemKey, folded: boolean) => setUnfolded((keys) => toggled(keys, key, !folded)),
    [],
  );
  const current = rowAt(sections, list.indexOf(list.key), list.indexOf);
  useCommands({
    button: current && (() => pressButton(current, crewOn, list.actOn)),
    dispatch:
      current?.action === "dispatch" &&
      list.selection.length === 0 &&
      (() => dispatch(current.key).then((taken) => taken || setFolded(current.key, false))),
    unfold: current && (() => setFolded(current.key, false)),
    fold: current && (() => setFolded(current.key, true)),
    allRows:
      sections.some(({ rows, shown }) => shown.length < rows.length) &&
      (() => setWhole(sections.map(({ id }) => id))),
  });

  const drawRow = (row: Row, placing?: Placing) => (
    <BoardRow
      key={row.key}
      {...{ row, crewOn, setFolded }}
      seat={list.seatOf(row.key)}
      placing={placing}
      workspace={several ? row.workspace : null}
      unfolded={unfolded.includes(row.key)}
    />
  );
  const draw = (section: Section) => (
    <GroupSection
      key={section.id}
      {...{ section, list, scroller, drawRow }}
      setWhole={(on) => setWhole(toggled(whole, section.id, on))}
    />
  );

  return (
    <ListAndDetail
      list={list}
      overview={overview}
      arrivals={arrivals}
      admit={admit}
      foot={hasCrew(overview) && <Chat crewOn={crewOn} />}
    >
      {!overview.sample && <NowStrip overview={overview} />}
      <div ref={scroller} className={styles.scroller} data-fixes={hasFixes || undefined}>
        <Today board={{ ...seen, today: board.today, lead_today: said }} overview={overview} />
        <Batches board={board} crewOn={crewOn} inUse={inUse} />
        {groupsOnly.length === 0 && <Emptiness overview={overview} />}
        <div ref={groups}>
          {groupsOnly.map(draw)}
          <Skips skips={board.skips} list={list} all={allSkips} showAll={() => setAllSkips(true)} />
          {resolved.map(draw)}
          <FixesInFlight
            sessions={board.fixes}
            problem={overview.sessions.pulls_problem}
            list={list}
            opened={fixesOpen}
            setOpened={setFixesOpen}
          />
          {otherFolds.map(draw)}
        </div>
        {asOf && !overview.sample && <ArchiveNote asOf={asOf} />}
      </div>
    </ListAndDetail>
  );
}

function toggled<Value>(values: Value[], value: Value, on: boolean): Value[] {
  return [...values.filter((other) => other !== value), ...(on ? [value] : [])];
}

function ArchiveNote({ asOf }: { asOf: Time }) {
  const now = useNow();
  return (
    <p className={styles.archive}>
      An archive’s rows are aged to its last message ({day(asOf, now)}). Its older items are{" "}
      <button type="button" onClick={() => goTo("ledger")}>
        in the Ledger
      </button>
      .
    </p>
  );
}
