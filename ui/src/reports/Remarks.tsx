import type { NotCarriedOver } from "../api/generated";
import { Caution, Hint } from "../parts/notes";
import page from "../parts/page.module.css";
import styles from "./Reports.module.css";

type Props = { warnings: string[]; not_carried_over?: NotCarriedOver[] };

/** What the core has to say of a watch that it takes all the same. */
export function Remarks({ warnings, not_carried_over: dropped = [] }: Props) {
  return (
    <>
      {[...new Set(warnings)].map((warning) => (
        <Caution key={warning}>
          <Hint text={warning} />
        </Caution>
      ))}
      {dropped.length > 0 && (
        <div className={styles.remarks}>
          <strong>Not carried over</strong>
          <ul aria-label="Not carried over">
            {dropped.map(({ field, why }) => (
              <li key={field}>
                <code>{field}</code>{" "}
                <span className={page.muted}>
                  <Hint text={why} />
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
