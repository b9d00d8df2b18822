import { type ReactNode, useEffect, useRef } from "react";
import { useCommands } from "../commands/registry";
import styles from "./page.module.css";

const SCROLL_STEP = 64;

/** A tab that is one centred column. It takes the focus, so that keys scroll it and Tab starts in it. */
export function Page({ title, children }: { title: string; children: ReactNode }) {
  const page = useRef<HTMLDivElement>(null);
  const focus = () => page.current?.focus({ preventScroll: true });
  useEffect(focus, []);
  useCommands({
    next: () => page.current?.scrollBy(0, SCROLL_STEP),
    previous: () => page.current?.scrollBy(0, -SCROLL_STEP),
    // Without it a field would keep every letter key.
    back: focus,
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
    <div ref={page} className={styles.page} tabIndex={0} data-scrolls>
      <h1 className={styles.title}>{title}</h1>
      {children}
    </div>
  );
}
