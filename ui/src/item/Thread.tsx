import { RefreshCw } from "lucide-react";
import { useEffect, useRef } from "react";
import { call } from "../api/client";
import type { Detail, Post } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Problem } from "../parts/notes";
import { day, moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import styles from "./DetailPane.module.css";
import { Message, RESOLVED_HERE } from "./Message";
import { useFreshThread } from "./useFreshThread";

type Props = { detail: Detail; replies: Post[]; unseen: Post[]; live: boolean };

export function Thread({ detail, replies, unseen, live }: Props) {
  const now = useNow();
  const refresh = useChange(() => call("refresh_thread", { key: detail.key }));
  const isReadable = live && !detail.as_of;
  useFreshThread(detail.key, isReadable);
  const section = useRef<HTMLElement>(null);
  const firstUnseen = unseen[0]?.ts;
  useEffect(() => {
    if (firstUnseen) section.current?.querySelector(`[data-ts="${firstUnseen}"]`)?.scrollIntoView();
  }, [firstUnseen]);

  function markOf({ ts }: Post) {
    if (unseen.some((post) => post.ts === ts)) return "New";
    const marks = [
      detail.stale_replies.includes(ts) && "After the draft",
      ts === detail.resolved_by && RESOLVED_HERE,
    ];
    return marks.filter(Boolean).join(" · ") || undefined;
  }

  return (
    <section ref={section} className={styles.section} aria-label="Replies">
      <header>
        <h3>{replies.length > 0 ? count(replies.length, "reply", "replies") : "No replies"}</h3>
        <span>{refresh.isPending ? "Reading the thread…" : freshness(detail, now)}</span>
        {isReadable && (
          <Button
            small
            look="quiet"
            icon={RefreshCw}
            aria-label="Refresh the thread"
            busy={refresh.isPending}
            onClick={() => refresh.mutate()}
          />
        )}
      </header>
      <Problem problem={refresh.error} />
      {replies.map((reply) => (
        <Message key={reply.ts} post={reply} item={detail} mark={markOf(reply)} />
      ))}
    </section>
  );
}

function freshness({ as_of, thread_behind, thread_checked_at }: Detail, now: number): string {
  if (as_of) return `From an archive, as of ${day(as_of, now)}`;
  if (thread_behind) return "Slack has more, not read yet";
  return thread_checked_at ? `Checked ${moment(thread_checked_at, now)}` : "";
}
