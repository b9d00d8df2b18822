import type { KeyboardEvent } from "react";

/** WebKit ends a composition before it tells of the key that ended it, which only its key code gives away. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229;
