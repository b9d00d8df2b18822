import { useState } from "react";
import type { Detail, ItemKey, Post } from "../api/generated";
import { useDetail } from "../api/queries";
import { Button } from "../parts/Button";
import { Problem } from "../parts/notes";
import { count } from "../parts/words";
import styles from "./DetailPane.module.css";
import { Message, RESOLVED_HERE } from "./Message";

const STEP = 20;

/** Done covers every post of a row, so all of them must be readable first. A cluster has Repeats for that. */
export function RestOfRow({ detail, members }: { detail: Detail; members: ItemKey[] }) {
  const [limit, setLimit] = useState(STEP);
  const shown = new Set([detail, ...detail.repeats].map(({ key }) => key));
  const rest = members.filter((key) => !shown.has(key)).sort();
  if (rest.length === 0) return null;
  return (
    <section className={styles.section} aria-label="Also in this row">
      <header>
        <h3>{count(rest.length, "more message")} in this row</h3>
      </header>
      {rest.slice(0, limit).map((key) => (
        <Member key={key} itemKey={key} resolvedBy={detail.resolved_by} />
      ))}
      {rest.length > limit && (
        <Button small onClick={() => setLimit(limit + STEP)}>
          Show more
        </Button>
      )}
    </section>
  );
}

/** With its replies, since an answer in any thread answers the row. */
function Member({ itemKey, resolvedBy }: { itemKey: ItemKey; resolvedBy: Detail["resolved_by"] }) {
  const { data, error, refetch } = useDetail(itemKey);
  if (!data) return <Problem problem={error} retry={refetch} />;
  const markOf = ({ ts }: Post) => (ts === resolvedBy ? RESOLVED_HERE : undefined);
  return (
    <>
      <Message post={data.message} item={data} mark={markOf(data.message)} />
      {data.replies.map((reply) => (
        <Message key={reply.ts} post={reply} item={data} mark={markOf(reply)} nested />
      ))}
    </>
  );
}
