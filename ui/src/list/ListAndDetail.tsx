import { ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { Action, Detail, ItemKey, Overview, Priority } from "../api/generated";
import { cache, detailQuery } from "../api/queries";
import { askWhy } from "../chat/talk";
import { commandSubject, useCommands } from "../commands/registry";
import { canDispatch, dispatch, isStartable } from "../fix/dispatch";
import { relabel } from "../item/acts";
import { askLead, investigable, investigate, naming, useWorking } from "../item/asks";
import { isClustered, merge, split } from "../item/clusters";
import { canReopen } from "../item/state";
import { DetailPane, MergeDialog, RepositoriesDialog, SnoozeDialog, StartDialog } from "../later/standIns";
import { Button } from "../parts/Button";
import { openOutside } from "../parts/Link";
import { figure } from "../parts/locale";
import { toast, toastProblem } from "../parts/toast";
import { isCrewOn } from "../shell/crew";
import { openItem, openSession } from "../shell/place";
import { canPoll } from "../shell/polling";
import styles from "./list.module.css";
import { SelectionBar } from "./SelectionBar";
import { useDetailAhead } from "./useDetailAhead";
import type { Line, List } from "./useList";

type Props = {
  list: List;
  overview: Overview;
  arrivals: number;
  admit: () => void;
  /** Pinned below the list. */
  foot?: ReactNode;
  children: ReactNode;
};

/** What the Board and the Ledger share: the commands on items, the selection's bar and the detail. */
export function ListAndDetail({ list, overview, arrivals, admit, foot, children }: Props) {
  const { key, open, subjects, selection } = list;
  const [snoozing, setSnoozing] = useState<Line[]>();
  // Reading it ahead also makes the detail open at once.
  const detail = useDetailAhead(key);
  const inBulk = !open && selection.length > 0;
  // A row stands for all its members. The detail shows one verdict, and corrects that one.
  const keys = open ? [open] : subjects.flatMap((line) => line.keys);

  const subject = inBulk ? `${figure(selection.length)} selected` : (detail?.summary ?? "");
  useEffect(() => {
    commandSubject.set(subject);
    return commandSubject.reset;
  }, [subject]);
  const reopens = inBulk ? selection.some((line) => line.reopens) : !detail || canReopen(detail);

  const offer = (run: () => void) => subjects.length > 0 && run;
  const acting = (action: Action) => offer(() => list.actOn(subjects, action));
  const ranking = (priority: Priority) => offer(() => relabel(keys, { priority }));
  useCommands({
    done: acting({ kind: "done" }),
    ignore: acting({ kind: "ignore" }),
    resolve: acting({ kind: "resolve" }),
    reopen: reopens && acting({ kind: "reopen" }),
    snooze: offer(() => setSnoozing(subjects)),
    p0: ranking("p0"),
    p1: ranking("p1"),
    p2: ranking("p2"),
    p3: ranking("p3"),
    noise: offer(() => relabel(keys, { category: "noise" })),
    reply: !!key && (() => openItem(key, "reply")),
    slack: !!key && detail?.permalink !== null && (() => openInSlack(key)),
    arrivals: arrivals > 0 && admit,
  });

  const [merging, setMerging] = useState<Detail>();
  const thenClear = (done: boolean) => done && inBulk && list.clear();
  const splits = inBulk || (!!detail && isClustered(detail));
  useCommands({
    merge: inBulk
      ? selection.length > 1 && (() => merge(keys).then(thenClear))
      : detail && (() => setMerging(detail)),
    // One key must not dissolve the whole cluster that a row stands for.
    split: splits && offer(() => split(subjects.map(({ id }) => id)).then(thenClear)),
  });

  const named = naming.useValue();
  useEffect(() => naming.reset, []);
  const working = useWorking(key, detail?.work);
  const sendable = isCrewOn(overview) && subjects.length > 0 && (inBulk || !detail?.withheld);
  const askable = sendable && (inBulk || !working);
  const sought = () => (inBulk || !key ? keys : investigable(key, subjects[0]?.keys ?? []));
  useCommands({
    investigate: askable && (() => investigate(sought())),
    investigateIn:
      askable && (() => naming.set({ keys: sought(), repositories: detail?.repositories ?? [] })),
    askLead: askable && (() => askLead(subjects.map(({ id }) => id))),
    askWhy: sendable && !inBulk && !!key && (() => askWhy(key)),
  });

  const [starting, setStarting] = useState<Detail>();
  const one = inBulk ? undefined : detail;
  const fix = one?.fix;
  useCommands({
    // With the detail closed, it is for the Board to say whether its row offers that.
    dispatch: canDispatch(overview) && !!open && !!one?.is_ready && (() => dispatch(open)),
    start: canDispatch(overview) && one && isStartable(one) && (() => setStarting(one)),
    session: !!fix && (() => openSession(fix.session, fix.card)),
  });

  return (
    <div className={styles.split}>
      <div className={styles.list} data-covered={open}>
        {children}
        {arrivals > 0 && (
          <Button
            small
            look="primary"
            className={styles.arrivals}
            icon={ArrowUp}
            command="arrivals"
            onClick={admit}
          >
            {`${figure(arrivals)} new`}
          </Button>
        )}
        {inBulk && <SelectionBar rows={selection.length} keys={keys} reopens={reopens} clear={list.clear} />}
        {foot}
      </div>
      {open && (
        <DetailPane key={open} itemKey={open} members={subjects[0]?.keys ?? []} live={canPoll(overview)} />
      )}
      {named && <RepositoriesDialog {...named} onClose={naming.reset} />}
      {starting && <StartDialog detail={starting} onClose={() => setStarting(undefined)} />}
      {merging && (
        <MergeDialog
          detail={merging}
          onClose={() => setMerging(undefined)}
          onPick={(other) => {
            setMerging(undefined);
            merge([merging.key, other]);
          }}
        />
      )}
      {snoozing && (
        <SnoozeDialog
          subject={subject}
          onClose={() => setSnoozing(undefined)}
          onPick={(until) => {
            flushSync(() => setSnoozing(undefined));
            list.actOn(snoozing, { kind: "snooze", until: until.toISOString() });
          }}
        />
      )}
    </div>
  );
}

function openInSlack(key: ItemKey) {
  cache.fetchQuery(detailQuery(key)).then(({ permalink }) => {
    if (permalink) openOutside(permalink);
    else toast.set({ text: "This message has no link to Slack." });
  }, toastProblem);
}
