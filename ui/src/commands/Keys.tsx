import styles from "./commands.module.css";
import { type CommandId, keyCaps } from "./registry";

export function Keys({ command }: { command: CommandId }) {
  return (
    <span className={styles.keys}>
      {keyCaps(command).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
