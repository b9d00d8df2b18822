import { useState } from "react";
import { call } from "../../api/client";
import type { StandingMode, StandingReplies } from "../../api/generated";
import { useChange } from "../../api/queries";
import { Button } from "../../parts/Button";
import { Select } from "../../parts/inputs";
import { Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { useNow } from "../../parts/time";
import { expiry, usage } from "../words";
import { type Answering, isAnswering, modes } from "./modes";
import { StandingDialog } from "./StandingDialog";

type Props = { standing: StandingReplies; name: string; onTouch: () => void };

export function ChannelRow({ standing, name, onTouch }: Props) {
  const { channel, mode, line } = standing;
  const grant = standing.grant?.ended ? null : standing.grant;
  const now = useNow();
  const [asking, setAsking] = useState<Answering>();
  const change = useChange((mode: StandingMode) =>
    call("set_standing_replies", { channel, mode, trial: false, terms: {} }),
  );
  function choose(mode: StandingMode) {
    onTouch();
    change.reset();
    if (isAnswering(mode)) setAsking(mode);
    else change.mutate(mode);
  }
  return (
    <li aria-label={name} data-channel={channel} data-mode={mode}>
      <p>
        <bdi>{name}</bdi>{" "}
        <span className={page.meta}>
          {grant ? [line, expiry(grant, now), usage(grant)].join(" · ") : line}
        </span>
      </p>
      {isAnswering(mode) && (
        <Button small look="quiet" onClick={() => choose(mode)}>
          Change…
        </Button>
      )}
      <Select
        aria-label={`Standing replies in ${name}`}
        value={change.isPending ? change.variables : mode}
        options={modes}
        onChange={choose}
      />
      <Problem problem={change.error ?? grant?.problem} />
      {asking && (
        <StandingDialog standing={standing} name={name} mode={asking} onClose={() => setAsking(undefined)} />
      )}
    </li>
  );
}
