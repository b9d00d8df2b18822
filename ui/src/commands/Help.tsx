import { useQuery } from "@tanstack/react-query";
import { overviewQuery } from "../api/queries";
import { Dialog } from "../parts/Dialog";
import { hasCrew } from "../shell/crew";
import styles from "./commands.module.css";
import { Keys } from "./Keys";
import { commandIds, commands, groups, handlerOf } from "./registry";

export function Help({ onClose }: { onClose: () => void }) {
  const crew = useQuery({ ...overviewQuery, select: hasCrew }).data;
  const sessions = handlerOf("sessions");
  const listed = commandIds.filter(
    (id) =>
      commands[id].keys.length > 0 && (crew || !commands[id].crew) && (sessions || !commands[id].sessions),
  );
  return (
    <Dialog title="Keyboard shortcuts" width={680} onClose={onClose}>
      <div className={styles.help}>
        {groups
          .filter((group) => crew || group !== "Crew")
          .map((group) => (
            <section key={group}>
              <h3>{group}</h3>
              <ul>
                {listed
                  .filter((id) => commands[id].group === group)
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
