import { useState } from "react";
import { Button } from "../../parts/Button";
import { Input } from "../../parts/inputs";
import { isComposing } from "../../parts/isComposing";
import styles from "./cards.module.css";
import type { Answering } from "./useAnswering";

export function Deny({ answering: { give, giving } }: { answering: Answering }) {
  const [typed, setTyped] = useState("");
  const answer = { type: "deny", reason: typed.trim() } as const;
  return (
    <div className={styles.deny}>
      <Input
        aria-label="Reason to deny"
        placeholder="Why not? The agent reads this"
        dir="auto"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) =>
          event.key === "Enter" && answer.reason && !event.repeat && !isComposing(event) && give(answer)
        }
      />
      <Button {...giving(answer)}>Deny</Button>
    </div>
  );
}
