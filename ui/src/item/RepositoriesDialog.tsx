import { type FormEvent, useId, useState } from "react";
import type { ItemKey } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Input } from "../parts/inputs";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { count } from "../parts/words";
import { investigateIn, lastNamed } from "./asks";

type Props = { keys: ItemKey[]; repositories: string[]; onClose: () => void };

export function RepositoriesDialog({ keys, repositories, onClose }: Props) {
  const [typed, setTyped] = useState(repositories.join(", ") || lastNamed.get());
  const start = useChange(() => investigateIn(keys, typed).then(() => lastNamed.set(typed)));
  const id = useId();

  function submit(event: FormEvent) {
    event.preventDefault();
    if (typed.trim() && !start.isPending) start.mutate(undefined, { onSuccess: onClose });
  }

  return (
    <Dialog
      title={keys.length > 1 ? `Investigate ${count(keys.length, "item")}` : "Investigate"}
      width={440}
      onClose={onClose}
    >
      <form className={page.stack} onSubmit={submit}>
        <label htmlFor={id}>GitHub repositories to search</label>
        <Input
          id={id}
          data-autofocus
          placeholder="owner/name, owner/other"
          aria-describedby={`${id}-help`}
          value={typed}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTyped(event.target.value)}
        />
        <p id={`${id}-help`} className={page.meta}>
          Names or links, for this investigation only. Settings can keep some for each channel.
        </p>
        <Problem problem={start.error} />
        <div className={page.inline}>
          <Button type="submit" look="primary" disabled={!typed.trim()} busy={start.isPending}>
            Investigate
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </form>
    </Dialog>
  );
}
