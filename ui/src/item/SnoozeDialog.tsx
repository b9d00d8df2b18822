import { type KeyboardEvent, useState } from "react";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Input } from "../parts/inputs";
import { moment } from "../parts/time";
import { capitalised } from "../parts/words";
import styles from "./SnoozeDialog.module.css";
import { NEXT_REPLY, snoozeChoices, tomorrowMorning } from "./snooze";

type Props = { subject: string; onPick: (until: Date) => void; onClose: () => void };

export function SnoozeDialog({ subject, onPick, onClose }: Props) {
  const [now] = useState(() => new Date());
  const [typed, setTyped] = useState(() => tomorrowMorning(now));
  const choices = [...snoozeChoices(now), { label: "Until the next reply", until: NEXT_REPLY }];
  const custom = new Date(typed);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { nextElementSibling: below, previousElementSibling: above } = event.currentTarget;
    const neighbour = { ArrowDown: below, j: below, ArrowUp: above, k: above }[event.key];
    const choice = choices[Number(event.key) - 1];
    if (neighbour instanceof HTMLElement) neighbour.focus();
    else if (choice) onPick(choice.until);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Snooze" width={420} bare onClose={onClose}>
      <h2 className={styles.title}>
        Snooze <bdi>{subject}</bdi>
      </h2>
      <div className={styles.choices}>
        {choices.map(({ label, until }, index) => (
          <button key={label} type="button" onClick={() => onPick(until)} onKeyDown={onKeyDown}>
            {label}
            <time>{until === NEXT_REPLY ? "No time limit" : capitalised(moment(until, now.getTime()))}</time>
            <kbd>{index + 1}</kbd>
          </button>
        ))}
      </div>
      <p className={styles.note}>A reply that says something new also ends a timed snooze.</p>
      <form
        className={styles.custom}
        onSubmit={(event) => {
          event.preventDefault();
          onPick(custom);
        }}
      >
        <Input
          type="datetime-local"
          aria-label="Snooze until"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!(custom > now)}>
          Snooze until then
        </Button>
        {custom <= now && <p role="alert">That time has passed. Pick a later one.</p>}
      </form>
    </Dialog>
  );
}
