import { Dialog } from "../parts/Dialog";
import styles from "./commands.module.css";
import { Keys } from "./Keys";
import { commandIds, commands, groups } from "./registry";

export function Help({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" width={640} onClose={onClose}>
      <div className={styles.help}>
        {groups.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <ul>
              {commandIds
                .filter((id) => commands[id].group === group && commands[id].keys.length > 0)
                .map((id) => (
                  <li key={id}>
                    {commands[id].title}
                    <Keys command={id} />
                  </li>
                ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
