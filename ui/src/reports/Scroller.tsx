import type { ReactNode } from "react";
import styles from "./Reports.module.css";

type Props = { label: string; className?: string; children: ReactNode };

/** A part of the tab that scrolls by itself. */
export function Scroller({ label, className = "", children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
    <section className={`${styles.scroller} ${className}`} aria-label={label} tabIndex={0} data-scrolls>
      {children}
    </section>
  );
}
