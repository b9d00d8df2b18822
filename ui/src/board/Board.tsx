import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Board as BoardData, GroupId, ItemKey, Overview, Row, Time } from "../api/generated";
import { boardQuery } from "../api/queries";
import { Chat } from "../chat/Chat";
import { useCommands } from "../commands/registry";
import { dispatch } from "../fix/dispatch";
import { leaving, touched } from "../item/acts";
import { ListAndDetail } from "../list/ListAndDetail";
import { useList } from "../list/useList";
import { useInUse, useStill } from "../list/useStill";
import { Failed } from "../parts/notes";
import { day, useNow } from "../parts/time";
import { hasCrew, isCrewOn } from "../shell/crew";
import { goTo, place } from "../shell/place";
import { Batches } from "./Batches";
import styles from "./Board.module.css";
import { BoardRow, pressButton } from "./BoardRow";
import { Emptiness } from "./Emptiness";
import { FixesInFlight, fixLines } from "./FixesInFlight";
import { GroupSection } from "./GroupSection";
import { NowStrip } from "./NowStrip";
import { Skips, skipLines } from "./Skips";
import { arrange, linesOf, type Section } from "./sections";
import { Today } from "./Today";

export function Board({ overview }: { overview: Overview }) {
  const { data, error, refetch } = useQuery(boardQuery);
  if (error) return <Failed problem={error} retry={refetch} />;
  return data ? <Needs board={data} overview={overview} /> : null;
}

function Needs({ board, overview }: { board: BoardData; overview: Overview }) {
  const { item: open } = place.useValue();
  const scroller = useRef<HTMLDivElement>(null);
  const groups = useRef<HTMLDivElement>(null);
  const [limits, setLimits] = useState<Partial<Record<GroupId, number>>>({});
  const [unfolded, setUnfolded] = useState<ItemKey[]>([]);
  const [fixesOpen, setFixesOpen] = useState(false);
  const [allSkips, setAllSkips] = useState(false);
  const crewOn = isCrewOn(overview);
  const inUse = useInUse(groups);
  const [said] = useStill(board.lead_today, inUse);
  const [seen, admit] = useStill(board, inUse || open !== undefined);
  const gone = new Set(leaving.useValue().flat());
  const { sections, arrivals } = arrange(board, { seen, leaving: gone, touched, limits, open });
  const groupsOnly = sections.filter(({ fold }) => !fold);
  const resolved = sections.filter(({ id }) => id === "looks_resolved");
  const otherFolds = sections.filter(({ id, fold }) => fold && id !== "looks_resolved");
  const list = useList(
    [
      ...linesOf(groupsOnly),
      ...skipLines(board.skips, allSkips),
      ...linesOf(resolved),
      ...fixLines(board.fixes, fixesOpen),
      ...linesOf(otherFolds),
    ],
    scroller,
  );
  const isEmpty = groupsOnly.length === 0;

  const asOf = sections.flatMap(({ shown }) => shown).find((row) => row.as_of)?.as_of;

  // Rows that were let in because the list ran empty count as seen from then on.
  if (arrivals === 0 && seen !== board) admit();

  const setFolded = ({ key }: Row, folded: boolean) =>
    setUnfolded((keys) => [...keys.filter((other) => other !== key), ...(folded ? [] : [key])]);
  const current = sections.flatMap(({ shown }) => shown).find(({ key }) => key === list.key);
  useCommands({
    button: current && (() => pressButton(current, list, crewOn)),
    dispatch:
      current?.action === "dispatch" &&
      list.selection.length === 0 &&
      (() => dispatch(current.key).then((taken) => taken || setFolded(current, false))),
    unfold: current && (() => setFolded(current, false)),
    fold: current && (() => setFolded(current, true)),
  });

  const draw = (section: Section) => (
    <GroupSection
      key={section.id}
      section={section}
      list={list}
      setLimit={(limit) => setLimits({ ...limits, [section.id]: limit })}
    >
      {section.shown.map((row) => (
        <BoardRow
          key={row.key}
          row={row}
          list={list}
          crewOn={crewOn}
          unfolded={unfolded.includes(row.key)}
          setFolded={(folded) => setFolded(row, folded)}
        />
      ))}
    </GroupSection>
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
      <div ref={scroller} className={styles.scroller}>
        <Today board={{ ...seen, today: board.today, lead_today: said }} overview={overview} />
        <Batches board={board} crewOn={crewOn} inUse={inUse} />
        {isEmpty && <Emptiness overview={overview} />}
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
