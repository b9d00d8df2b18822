import { useState } from "react";
import type { Coverage, ItemKey } from "../api/generated";
import { moment, useNow } from "../parts/time";
import { follow } from "../shell/place";
import styles from "./Team.module.css";

const AT_FIRST = 3;

/** Each is named by its channel and time, which its key holds, so that no item has to be read for it. */
export function ItemLinks({ keys, coverage }: { keys: ItemKey[]; coverage: Coverage[] }) {
  const now = useNow();
  const [all, setAll] = useState(false);
  if (keys.length === 0) return null;
  const shown = all || keys.length <= AT_FIRST + 1 ? keys : keys.slice(0, AT_FIRST);
  function name(key: ItemKey) {
    const [id, ts] = key.split(":");
    const label = coverage.find(({ channel }) => channel === id)?.label ?? id;
    return `${label} ${moment(new Date(Number(ts) * 1000), now)}`;
  }
  return (
    <p className={styles.links}>
      {shown.map((key) => (
        <button key={key} type="button" onClick={() => follow({ type: "item", key })}>
          {name(key)}
        </button>
      ))}
      {shown.length < keys.length && (
        <button type="button" data-more onClick={() => setAll(true)}>
          {keys.length - shown.length} more
        </button>
      )}
    </p>
  );
}
