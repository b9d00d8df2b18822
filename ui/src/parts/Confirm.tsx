import type { ReactNode } from "react";
import { useChange } from "../api/queries";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Problem } from "./notes";
import page from "./page.module.css";

type Props = {
  title: string;
  verb: string;
  /** None while there is nothing to confirm. */
  run: (() => Promise<unknown>) | undefined;
  onClose: () => void;
  children: ReactNode;
};

/** Asks before what Undo cannot take back. It stays open, with the cause, if that fails. */
export function Confirm({ title, verb, run, onClose, children }: Props) {
  const change = useChange(async () => run?.());
  return (
    <Dialog title={title} width={440} onClose={onClose}>
      <div className={page.stack}>
        {children}
        <Problem problem={change.error} />
        <div className={page.inline}>
          <Button
            look="primary"
            disabled={!run && !change.isPending}
            busy={change.isPending}
            onClick={() => change.mutate(undefined, { onSuccess: onClose })}
          >
            {verb}
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
