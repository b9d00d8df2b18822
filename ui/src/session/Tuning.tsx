import { useState } from "react";
import { call } from "../api/client";
import type { Effort, Session, TuneRequest } from "../api/generated";
import { useChange } from "../api/queries";
import { Confirm } from "../parts/Confirm";
import { Input, Select } from "../parts/inputs";
import { toastProblem } from "../parts/toast";
import { useTyping } from "../settings/fields";
import { efforts, FULL_ACCESS_RISK, modes } from "./words";

const NEXT_TURN = "It holds from the next turn.";

/** A chat's own mode, model and effort. */
export function Tuning({ session }: { session: Session }) {
  const [confirming, setConfirming] = useState(false);
  const tune = useChange((request: TuneRequest) => call("tune_session", request));
  // Each call carries all three, so it must not take back one that is under way.
  const { id, mode, model, effort } = tune.isPending ? tune.variables : session;
  const change = (part: Partial<TuneRequest>) => tune.mutateAsync({ id, mode, model, effort, ...part });
  const { control } = useTyping({
    value: model ?? "",
    save: (typed, onSuccess) => change({ model: typed.trim() || null }).then(onSuccess, toastProblem),
    outcome: { problem: null, saved: false },
    reset: () => {},
  });

  return (
    <>
      <Select
        aria-label="Mode"
        title="Plan holds from the next turn, the others at once."
        value={mode}
        options={modes}
        onChange={(mode) => (mode === "full" ? setConfirming(true) : change({ mode }).catch(toastProblem))}
      />
      <Input aria-label="Model" title={NEXT_TURN} placeholder="Default model" {...control} />
      <Select<Effort | "">
        aria-label="Effort"
        title={NEXT_TURN}
        value={effort ?? ""}
        options={{ "": "Default effort", ...efforts }}
        onChange={(effort) => change({ effort: effort || null }).catch(toastProblem)}
      />
      {confirming && (
        <Confirm
          title="Give this session full access?"
          verb="Give full access"
          run={() => change({ mode: "full" })}
          onClose={() => setConfirming(false)}
        >
          <p>{FULL_ACCESS_RISK}</p>
          <p>It can then read and change all that you can, also outside its worktree.</p>
        </Confirm>
      )}
    </>
  );
}
