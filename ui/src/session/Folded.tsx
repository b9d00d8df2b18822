import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { createStore } from "../parts/store";
import styles from "./Transcript.module.css";

/** Kept out here, as an entry that is scrolled away is no longer drawn. */
export const unfolded = createStore<number[]>([]);

type Props = {
  id: number;
  title: ReactNode;
  /** What shows while it is folded. */
  glimpse?: ReactNode;
  onUnfold: () => void;
  children: ReactNode;
};

/** An entry of one line, whose rest is drawn only once it is asked for. */
export function Folded({ id, title, glimpse, onUnfold, children }: Props) {
  const ids = unfolded.useValue();
  const isOpen = ids.includes(id);
  function toggle() {
    if (!isOpen) onUnfold();
    unfolded.set(isOpen ? ids.filter((other) => other !== id) : [...ids, id]);
  }
  return (
    <div className={styles.folded}>
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight aria-hidden />
        {title}
      </button>
      {isOpen ? children : glimpse}
    </div>
  );
}
