import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { type FormEvent, useEffect, useRef } from "react";
import { call } from "../../api/client";
import type { RuntimeCheck, RuntimeKind, Setting } from "../../api/generated";
import { useChangeSettings } from "../../api/queries";
import { Button } from "../../parts/Button";
import { dollars } from "../../parts/figures";
import { Caution, Hint, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { Field } from "../fields";
import styles from "./Crew.module.css";
import { type Choice, changes, lacking, savedChoice, typedChoice, withRuntime } from "./choice";
import { Destinations, useDestinations } from "./Destinations";
import { ApiFields, ClaudeFields } from "./RuntimeFields";

const runtimes: [RuntimeKind, string][] = [
  ["none", "None"],
  ["claude", "Claude Code"],
  ["api", "A model API"],
];

/** Unlike other settings it waits for Save, since it decides where Slack's text goes. */
export function Runtime({ settings }: { settings: Setting[] }) {
  const saved = savedChoice(settings);
  const choice = typedChoice.useValue() ?? saved;
  const { runtime } = choice;
  const values = changes(saved, choice);
  const unsaved = Object.keys(values).length > 0;
  const lacks = lacking(choice);
  const destinations = useDestinations(values, runtime !== "none" && !lacks);
  const unfit = runtime !== "none" && (lacks !== undefined || destinations.isError);
  const save = useChangeSettings();
  const test = useMutation({ mutationFn: () => call("test_runtime", { values }) });
  const end = useRef<HTMLDivElement>(null);
  const outcome = save.error ?? test.error ?? test.data;
  useEffect(() => {
    if (outcome) end.current?.scrollIntoView({ block: "nearest" });
  }, [outcome]);

  function edit(next: Choice | undefined) {
    typedChoice.set(next);
    save.reset();
    test.reset();
  }
  function submit(event: FormEvent) {
    event.preventDefault();
    const stated = runtime === "none" || (destinations.isSuccess && !destinations.isPlaceholderData);
    if (!unsaved || unfit || !stated || save.isPending) return;
    // Left on, the switch would start the next runtime the moment that it is saved.
    const all = runtime === "none" ? { ...values, crew_enabled: "false" } : values;
    // The form may be gone by then. A failure is shown from `save.error`.
    save.mutateAsync(all).then(typedChoice.reset, () => {});
  }

  return (
    <form aria-label="Runtime" className={styles.runtime} onSubmit={submit}>
      <Field
        label="Runs on"
        help="Agents that refine verdicts, draft replies and search GitHub. They are optional, and never post."
        saved={save.isSuccess}
      >
        <fieldset className={styles.kinds} aria-label="Runs on">
          {runtimes.map(([kind, name]) => (
            <Button
              key={kind}
              aria-pressed={kind === runtime}
              onClick={() => kind !== runtime && edit(withRuntime(saved, kind))}
            >
              {name}
            </Button>
          ))}
        </fieldset>
      </Field>
      {(runtime !== "none" || unsaved) && (
        <div className={page.stack}>
          {runtime === "claude" && <ClaudeFields choice={choice} saved={saved} onChange={edit} />}
          {runtime === "api" && <ApiFields choice={choice} saved={saved} onChange={edit} />}
          {runtime === "none" ? (
            <Caution>Every run stops, and nothing more goes to a model. Built-in verdicts go on.</Caution>
          ) : (
            <Destinations query={destinations} lacks={lacks} />
          )}
          <footer className={page.inline}>
            {runtime !== "none" && (
              <Button disabled={unfit} busy={test.isPending} onClick={() => test.mutate()}>
                {test.isPending ? "Testing…" : "Test"}
              </Button>
            )}
            {unsaved && (
              <Button type="submit" look="primary" disabled={unfit} busy={save.isPending}>
                Save
              </Button>
            )}
            {unsaved && (
              <Button look="quiet" onClick={() => edit(undefined)}>
                Cancel
              </Button>
            )}
            <p className={page.meta}>
              {unsaved && "Not saved yet. "}
              {runtime !== "none" && "A test has the model answer once, with no text from Slack."}
            </p>
          </footer>
          <Problem problem={save.error ?? test.error} />
          {test.data && <Answered check={test.data} />}
        </div>
      )}
      <div ref={end} />
    </form>
  );
}

function Answered({ check: { model, calls_tools, warning, usage } }: { check: RuntimeCheck }) {
  return (
    <div role="status" className={styles.found}>
      <CircleCheck aria-hidden />
      <div>
        <p>
          <strong>It works.</strong> {model ?? "The model"} answered
          {usage.cost_usd > 0 && `, for ${dollars(usage.cost_usd)}`}.
        </p>
        {!calls_tools && (
          <p className={styles.warning}>
            It cannot call tools, so it can triage and watch threads, but not draft or investigate.
          </p>
        )}
        {warning && (
          <p className={styles.warning}>
            <Hint text={warning} />
          </p>
        )}
      </div>
    </div>
  );
}
