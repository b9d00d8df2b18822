import { useState } from "react";
import type { Session } from "../../api/generated";
import { Button } from "../../parts/Button";
import { ShareDialog } from "./ShareDialog";
import { useShares } from "./useShares";

export function ShareButton({ session }: { session: Session }) {
  const [isOpen, setOpen] = useState(false);
  const isShared = useShares(session.id).length > 0;
  return (
    <>
      {!isShared && (
        <Button small look="quiet" onClick={() => setOpen(true)}>
          Share to Slack…
        </Button>
      )}
      {isOpen && <ShareDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}
