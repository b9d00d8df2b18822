import { type ReactNode, useRef } from "react";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";

type Props = {
  title: string;
  verb: string;
  /** False until the fields hold enough. */
  run: (() => Promise<unknown>) | false;
  onClose: () => void;
  children: ReactNode;
};

/** A dialog that makes or widens a grant. It is no form, so that Enter in a field grants nothing. */
export function Granting({ title, verb, run, onClose, children }: Props) {
  const change = useChange(async () => (run ? run() : undefined));
  // Two clicks can come before `isPending` is drawn.
  const underWay = useRef(false);
  async function runOnce() {
    if (underWay.current) return;
    underWay.current = true;
    // The dialog shows the cause of a failure.
    await change.mutateAsync().then(onClose, () => {});
    underWay.current = false;
  }
  return (
    <Dialog title={title} width={560} onClose={onClose}>
      <div className={page.stack}>
        {children}
        <Problem problem={change.error} />
        <div className={page.inline}>
          <Button
            look="primary"
            disabled={!run && !change.isPending}
            busy={change.isPending}
            onClick={(event) => event.detail <= 1 && runOnce()}
            onKeyDown={(event) => event.key === "Enter" && event.repeat && event.preventDefault()}
          >
            {verb}
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
