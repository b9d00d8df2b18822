import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import type { Detail } from "../api/generated";
import { overviewQuery } from "../api/queries";
import { asList, named } from "../api/settings";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { toast } from "../parts/toast";

export function Mute({ detail: { message } }: { detail: Detail }) {
  const [asking, setAsking] = useState(false);
  // The sample's people are invented, and the setting is the owner's real one.
  const isOffered = !useQuery(overviewQuery).data?.sample && !message.by_owner && message.user !== "";
  useCommands({ mute: isOffered && (() => setAsking(true)) });
  if (!isOffered) return null;

  async function mute() {
    const muted = asList(named(await call("settings", {}), "muted_authors"));
    await call("change_settings", { values: { muted_authors: [...muted, message.user].join("\n") } });
    toast.set({ text: `Muted ${message.user_name}` });
  }
  return (
    <>
      <Button small look="quiet" command="mute" onClick={() => setAsking(true)}>
        Mute…
      </Button>
      {asking && (
        <Confirm title={`Mute ${message.user_name}?`} verb="Mute" run={mute} onClose={() => setAsking(false)}>
          <p>
            Their posts become noise in every channel: they leave the Board and stay in the Ledger. Settings,
            under Triage, takes it back.
          </p>
        </Confirm>
      )}
    </>
  );
}
