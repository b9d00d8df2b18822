import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { Overview, Setting } from "../../api/generated";
import { asTyped, asVariables, named } from "../../api/settings";
import { Button } from "../../parts/Button";
import { Fold } from "../../parts/Fold";
import { dollars } from "../../parts/figures";
import { switchCrew } from "../../shell/crew";
import { Field, LinesField, TextField } from "../fields";
import shared from "../Settings.module.css";
import { useHeading } from "../useHeading";
import { ByChannel } from "./ByChannel";
import styles from "./Crew.module.css";
import { RUNTIME_KEYS } from "./choice";
import { Prompts } from "./Prompts";
import { Repositories } from "./Repositories";
import { Runtime } from "./Runtime";

export const CREW_KEYS = [
  ...RUNTIME_KEYS,
  "crew_enabled",
  "crew_daily_cap_usd",
  "repositories",
  "no_model_channels",
  "gh_command",
  "gh_env",
  "prompt_lead",
  "prompt_investigator",
  "prompt_watcher",
];

type Props = { settings: Setting[]; overview: Overview };

export function Crew({ settings, overview }: Props) {
  const heading = useHeading("crew");
  const runtime = named(settings, "crew_runtime");
  // The first Save brings the steps that are left, and they would lie below the window's edge.
  const isSetUp = runtime && runtime.value !== "none";
  const wasSetUp = useRef(isSetUp);
  useEffect(() => {
    if (isSetUp && wasSetUp.current === false) heading.current?.scrollIntoView({ block: "start" });
    wasSetUp.current = isSetUp;
  }, [isSetUp, heading]);
  if (!runtime) return null;
  return (
    <section aria-label="Crew">
      <h2 ref={heading} className={`${shared.section} ${styles.heading}`} tabIndex={-1}>
        Crew
      </h2>
      {overview.sample ? (
        <p className={styles.aside}>The sample has no crew. Leave it to set one up.</p>
      ) : (
        <>
          <Runtime settings={settings} />
          {isSetUp && <AtWork settings={settings} overview={overview} />}
        </>
      )}
    </section>
  );
}

function AtWork({ settings, overview }: Props) {
  const cap = named(settings, "crew_daily_cap_usd");
  const repositories = named(settings, "repositories");
  const withheld = named(settings, "no_model_channels");
  const command = named(settings, "gh_command");
  const env = named(settings, "gh_env");
  return (
    <>
      <Switch on={asTyped(named(settings, "crew_enabled")) === "true"} />
      {cap && (
        <TextField
          setting={cap}
          label="Daily cap, in dollars"
          help={`The crew stops there until tomorrow. Spent today: about ${dollars(overview.agents.spent_today_usd)}.`}
        />
      )}
      {repositories && <Repositories setting={repositories} />}
      {repositories && withheld && (
        <ByChannel repositories={repositories} withheld={withheld} coverage={overview.coverage} />
      )}
      <div className={styles.folds}>
        <Fold title="Prompts">
          <Prompts settings={settings} />
        </Fold>
        <Fold title="GitHub’s command line">
          {command && (
            <TextField
              setting={command}
              label="Path of gh"
              help="One executable. Left empty, it is looked for."
              example="Looked for"
            />
          )}
          {env && (
            <LinesField
              setting={{ ...env, value: asVariables(env) }}
              label="Environment of gh"
              help="One NAME=value a line. Values are masked once saved."
              example="GH_TOKEN=…"
            />
          )}
        </Fold>
      </div>
    </>
  );
}

function Switch({ on }: { on: boolean }) {
  const change = useMutation({ mutationFn: switchCrew });
  return (
    <Field
      label={on ? "The crew is on" : "The crew is off"}
      help={
        on
          ? "Turning it off stops every run. The switch in the header does the same."
          : "Nothing goes to the model until you turn it on. Before that, you can hold channels back below."
      }
    >
      <Button look={on ? "plain" : "primary"} busy={change.isPending} onClick={() => change.mutate(!on)}>
        {on ? "Turn the crew off" : "Turn the crew on"}
      </Button>
    </Field>
  );
}
