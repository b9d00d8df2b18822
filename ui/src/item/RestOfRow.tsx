import { useState } from "react";
import type { Detail, ItemKey } from "../api/generated";
import { useDetail } from "../api/queries";
import { Button } from "../parts/Button";
import { Problem } from "../parts/notes";
import { count } from "../parts/words";
import styles from "./DetailPane.module.css";
import { Message } from "./Message";

const STEP = 20;

/** Done covers a whole run of DMs, so all of it must be readable first. A cluster has Repeats for that. */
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
        <Member key={key} itemKey={key} />
      ))}
      {rest.length > limit && (
        <Button small onClick={() => setLimit(limit + STEP)}>
          Show more
        </Button>
      )}
    </section>
  );
}

function Member({ itemKey }: { itemKey: ItemKey }) {
  const { data, error, refetch } = useDetail(itemKey);
  return data ? <Message post={data.message} item={data} /> : <Problem problem={error} retry={refetch} />;
}
