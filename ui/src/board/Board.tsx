import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Board as BoardData, GroupId, ItemKey, Overview, Row, Time } from "../api/generated";
import { boardQuery } from "../api/queries";
import { Chat } from "../chat/Chat";
import { useCommands } from "../commands/registry";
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
import { Today } from "./Digest";
import { Emptiness } from "./Emptiness";
import { GroupSection } from "./GroupSection";
import { NowStrip } from "./NowStrip";
import { arrange, linesOf } from "./sections";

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
  const crewOn = isCrewOn(overview);
  const inUse = useInUse(groups);
  const [said] = useStill(board.lead_today, inUse);
  const [seen, admit] = useStill(board, inUse || open !== undefined);
  const gone = new Set(leaving.useValue().flat());
  const { sections, arrivals } = arrange(board, { seen, leaving: gone, touched, limits, open });
  const list = useList(linesOf(sections), scroller);
  const isEmpty = sections.every(({ fold }) => fold);

  const asOf = sections.flatMap(({ shown }) => shown).find((row) => row.as_of)?.as_of;

  // Rows that were let in because the list ran empty count as seen from then on.
  if (arrivals === 0 && seen !== board) admit();

  const setFolded = ({ key }: Row, folded: boolean) =>
    setUnfolded([...unfolded.filter((other) => other !== key), ...(folded ? [] : [key])]);
  const current = sections.flatMap(({ shown }) => shown).find(({ key }) => key === list.key);
  useCommands({
    button: current && (() => pressButton(current, list, crewOn)),
    unfold: current && (() => setFolded(current, false)),
    fold: current && (() => setFolded(current, true)),
  });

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
        {crewOn && <Batches board={board} inUse={inUse} />}
        {isEmpty && <Emptiness overview={overview} />}
        <div ref={groups}>
          {sections.map((section) => (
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
                  onToggle={() => setFolded(row, unfolded.includes(row.key))}
                />
              ))}
            </GroupSection>
          ))}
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
