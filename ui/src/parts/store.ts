import { useSyncExternalStore } from "react";

/** A value that outlives the components which show it. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const watchers = new Set<() => void>();
  const get = () => value;
  function watch(watcher: () => void) {
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  }
  function set(next: Value) {
    value = next;
    for (const tell of watchers) tell();
  }
  return {
    get,
    set,
    reset: () => set(initial),
    useValue: () => useSyncExternalStore(watch, get),
  };
}
