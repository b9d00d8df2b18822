import { BellOff, Check, CircleCheck, Clock, ExternalLink, RotateCcw, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Detail, ItemKey, Post } from "../api/generated";
import { useDetail } from "../api/queries";
import { runCommand } from "../commands/registry";
import { FixSection } from "../fix/FixSection";
import { Button } from "../parts/Button";
import { Failed, Loading, Problem } from "../parts/notes";
import { closeItem } from "../shell/place";
import { useWorkspaceName } from "../shell/workspaces";
import { useFailure } from "./acts";
import { Cluster } from "./Cluster";
import { CrewActions } from "./CrewActions";
import styles from "./DetailPane.module.css";
import { EarlierAnswer } from "./EarlierAnswer";
import { Findings } from "./Findings";
import { Message } from "./Message";
import { ReplyBox } from "./ReplyBox";
import { RestOfRow } from "./RestOfRow";
import { isPutAway } from "./state";
import { Thread } from "./Thread";
import { Verdict } from "./Verdict";

type Props = { itemKey: ItemKey; members: ItemKey[]; live: boolean };

/** Mount it anew for each item. `live` says whether Slack can be asked. */
export function DetailPane({ itemKey, members, live }: Props) {
  const { data: detail, error, refetch } = useDetail(itemKey);
  const [unseen, setUnseen] = useState<Post[]>([]);
  const failure = useFailure(itemKey);
  const workspace = useWorkspaceName(detail?.workspace);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!body.current?.parentElement?.contains(document.activeElement)) body.current?.focus();
  }, []);

  const known = new Set(detail?.replies.map((reply) => reply.ts));
  const replies = [...(detail?.replies ?? []), ...unseen.filter((reply) => !known.has(reply.ts))];
  replies.sort((a, b) => a.ts.localeCompare(b.ts, "en", { numeric: true }));

  return (
    <aside className={styles.pane} aria-label="Detail" data-detail={itemKey}>
      <header className={styles.toolbar}>
        {detail && <Actions detail={detail} />}
        <span />
        {detail?.permalink && (
          <Button
            look="quiet"
            icon={ExternalLink}
            aria-label="Open in Slack"
            command="slack"
            onClick={() => runCommand("slack")}
          />
        )}
        <Button look="quiet" icon={X} aria-label="Close" command="back" onClick={closeItem} />
      </header>
      <div ref={body} className={styles.body} tabIndex={-1} data-scrolls>
        {!detail && (error ? <Failed problem={error} retry={refetch} /> : <Loading />)}
        {detail && (
          <>
            <Problem problem={failure?.problem ?? error} retry={failure?.retry ?? refetch} />
            <h2 className={styles.where}>
              <strong>
                <bdi>{detail.channel_label}</bdi>
              </strong>
              {workspace && <span dir="auto"> · {workspace}</span>}
              {detail.board_reason && <span dir="auto"> · {detail.board_reason}</span>}
            </h2>
            <Verdict detail={detail} />
            <CrewActions detail={detail} />
            {detail.fix && <FixSection detail={detail} fix={detail.fix} />}
            <section className={styles.section} aria-label="Message">
              <Message post={detail.message} item={detail} />
            </section>
            {detail.earlier_answer && <EarlierAnswer answer={detail.earlier_answer} />}
            <Findings detail={detail} />
            <Thread detail={detail} replies={replies} unseen={unseen} live={live} />
            <RestOfRow detail={detail} members={members} />
            <Cluster detail={detail} />
          </>
        )}
      </div>
      {detail && (
        <ReplyBox
          detail={detail}
          seenUntil={replies.at(-1)?.ts ?? detail.ts}
          onUnseen={setUnseen}
          // In the box, the next j or e would begin another draft.
          onSent={() => body.current?.focus()}
        />
      )}
    </aside>
  );
}

function Actions({ detail }: { detail: Detail }) {
  const buttons = [
    { id: "reopen", icon: RotateCcw, label: "Reopen", shown: isPutAway(detail) },
    { id: "done", icon: Check, label: "Done", shown: !isPutAway(detail) },
    { id: "snooze", icon: Clock, label: "Snooze", shown: !isPutAway(detail) || detail.handled === "snoozed" },
    { id: "ignore", icon: BellOff, label: "Ignore", shown: detail.handled !== "ignored" },
    { id: "resolve", icon: CircleCheck, label: "Resolve", shown: detail.status !== "resolved" },
  ] as const;
  return buttons
    .filter(({ shown }) => shown)
    .map(({ id, icon, label }) => (
      <Button key={id} small look="quiet" icon={icon} command={id} onClick={() => runCommand(id)}>
        {label}
      </Button>
    ));
}
