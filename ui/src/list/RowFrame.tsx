import type { ComponentProps } from "react";
import type { ItemKey } from "../api/generated";
import styles from "./list.module.css";
import type { Seat } from "./useList";

/** Where a row stands among rows that are not all drawn. */
export type Placing = { index: number; top: number; measure: (row: Element | null) => void };

type Props = ComponentProps<"li"> & { itemKey: ItemKey; seat: Seat; placing?: Placing };

/** A row's place in its list. When one row leaves, all below it move, but what they hold is not drawn again. */
export function RowFrame({ itemKey, seat, placing, ...rest }: Props) {
  return (
    <li
      {...rest}
      ref={placing?.measure}
      className={styles.item}
      style={{ top: placing?.top }}
      data-index={placing?.index}
      data-key={itemKey}
      data-cursor={seat.isCursor || undefined}
      data-ticked={seat.isTicked || undefined}
    />
  );
}
