import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from "react";
import type { Row } from "../api/generated";
import styles from "../list/list.module.css";
import type { Placing } from "../list/RowFrame";
import { useWindowed } from "../list/useWindowed";

type Props = {
  rows: Row[];
  /** The index of the cursor's row, which may lie outside these. */
  cursor: number;
  scroller: RefObject<HTMLElement | null>;
  drawRow: (row: Row, placing: Placing) => ReactNode;
};

/** A long group, of which only the rows in view are drawn. */
export function ManyRows({ rows, cursor, scroller, drawRow }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const [offset, setOffset] = useState(0);
  const windowed = useWindowed(rows, scroller, cursor, offset);
  // What stands above it grows and shrinks.
  useLayoutEffect(() => setOffset(list.current?.offsetTop ?? 0));
  return (
    <ul ref={list} className={styles.windowed} style={{ height: windowed.getTotalSize() }}>
      {windowed.getVirtualItems().map(({ index, start }) => {
        const row = rows[index];
        return row && drawRow(row, { index, top: start - offset, measure: windowed.measureElement });
      })}
    </ul>
  );
}
