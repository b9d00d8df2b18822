import { useState } from "react";
import type { AccessChoice, Colleague, Share } from "../../api/generated";
import { Checkbox } from "../../parts/inputs";
import { Labelled, LabelledSelect } from "../../parts/Labelled";
import styles from "../grants.module.css";

const steerers = { owner: "Only you", chosen: "Chosen people", open: "Anybody in the thread" };

const OTHERS_STEER =
  "Those who steer direct an agent that runs as you, on this machine. A session with full access is then put into Edit freely.";

/** A name with a comma would be read back as two people. */
const spelled = ({ id, name }: Colleague) => (name.includes(",") ? id : name);

/** The fields for who steers, what to know of the choice, and the choice once it is whole. */
export function useAccess(share?: Share) {
  const known = share?.people ?? [];
  const [who, setWho] = useState<string>(share?.open ? "open" : known.length > 0 ? "chosen" : "owner");
  const [typed, setTyped] = useState(known.map(spelled).join(", "));
  const [observe, setObserve] = useState(share?.observe ?? false);

  // Those who steer already go by id, since anybody can take their name.
  function identified(name: string) {
    const ids = known.filter((person) => spelled(person) === name).map(({ id }) => id);
    return ids.length > 0 ? ids : [name];
  }
  const names = who === "chosen" ? typed.split(",").flatMap((name) => name.trim() || []) : [];
  const people = [...new Set(names.flatMap(identified))];
  const choice: AccessChoice | false = (who !== "chosen" || people.length > 0) && {
    open: who === "open",
    people,
    observe,
  };

  const fields = (
    <div>
      <div className={styles.fields}>
        <LabelledSelect label="Who steers" value={who} options={steerers} onChange={setWho} />
        {who === "chosen" && (
          <Labelled
            label="People"
            placeholder="Names or member ids, with commas"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </div>
      <Checkbox name="observe" checked={observe} onChange={(event) => setObserve(event.target.checked)}>
        Observe: the agent reads everyone, and obeys only those who steer
      </Checkbox>
    </div>
  );
  return { fields, choice, warning: who !== "owner" && OTHERS_STEER };
}
