import { createStore } from "./store";

/** The first use of `Intl` takes a frame or two. So the first paint has bare numbers, and no dates. */
export const isLocalised = createStore(false);

/** Such as "1,200". */
export const figure = (n: number) => (isLocalised.get() ? n.toLocaleString() : String(n));
