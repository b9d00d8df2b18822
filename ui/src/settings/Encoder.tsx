import { call } from "../api/client";
import type { EncoderStatus, Setting } from "../api/generated";
import { useChange } from "../api/queries";
import { asTyped } from "../api/settings";
import { Button } from "../parts/Button";
import { figure } from "../parts/locale";
import { count } from "../parts/words";
import { ChoiceField, Field, useSetting } from "./fields";

const models = { english: "English", multilingual: "Many languages" };
const megabytes = (bytes: number) => `${figure(Math.round(bytes / 1e6))} MB`;

type Props = { status: EncoderStatus; source: Setting; model: Setting };

export function Encoder({ status, source, model }: Props) {
  const fetching = useChange(() => call("fetch_encoder"));
  const removal = useChange(() => call("remove_encoder"));
  const { save, outcome } = useSetting(source);
  const { state, bytes, fetched_bytes } = status;
  const isFromFolder = !["auto", "off"].includes(asTyped(source));
  const problem = fetching.error ?? removal.error ?? outcome.problem ?? status.problem;
  return (
    <>
      <Field label="Sentence encoder" help={describe(status)} problem={state === "fetching" ? null : problem}>
        {state === "fetching" && <progress aria-label="Download" max={bytes} value={fetched_bytes ?? 0} />}
        {(state === "not_fetched" || (state === "failed" && !isFromFolder)) && (
          <Button busy={fetching.isPending} onClick={() => fetching.mutate()}>
            {`Download ${megabytes(bytes)}`}
          </Button>
        )}
        {state === "off" && <Button onClick={() => save("auto")}>Turn on</Button>}
        {(state === "ready" || state === "failed") && <Button onClick={() => save("off")}>Turn off</Button>}
        {state === "ready" && !isFromFolder && (
          <Button busy={removal.isPending} onClick={() => removal.mutate()}>
            Delete
          </Button>
        )}
      </Field>
      {state !== "off" && !isFromFolder && (
        <ChoiceField
          setting={model}
          label="Encoder’s language"
          help="The English one is smaller, and better at English."
          options={models}
        />
      )}
    </>
  );
}

function describe({ state, repository, hub, bytes, fetched_bytes, waiting }: EncoderStatus): string {
  const purpose = "A small model that sharpens verdicts, repeats and search, on this computer.";
  if (state === "fetching") return `Downloading: ${megabytes(fetched_bytes ?? 0)} of ${megabytes(bytes)}.`;
  if (state === "not_fetched")
    return `${purpose} It is ${repository}, fetched once from ${hub.replace("https://", "")}. No message is sent there. Advanced takes a folder instead.`;
  if (state !== "ready") return `${purpose} Triage goes by words alone until it is on.`;
  return `${purpose} ${waiting > 0 ? `It has ${count(waiting, "item")} to read, the newest first.` : "It is up to date."}`;
}
