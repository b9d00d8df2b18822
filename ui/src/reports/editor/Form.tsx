import type { ReactNode } from "react";
import type { Overview } from "../../api/generated";
import { Fold } from "../../parts/Fold";
import { Checkbox } from "../../parts/inputs";
import { Labelled, LabelledLines, LabelledSelect } from "../../parts/Labelled";
import page from "../../parts/page.module.css";
import { Channels } from "./Channels";
import {
  type Changing,
  type Fields,
  fieldsOf,
  freshId,
  listOf,
  textOf,
  textsOf,
  unlessEmpty,
} from "./config";
import styles from "./Editor.module.css";
import { Matchers } from "./Matchers";
import { Schedule } from "./Schedule";

const onHits = { board: "Put it on the Board", notification: "Notify me" };
const deliveries = {
  "": "Like the digest",
  dashboard: "As a notification",
  self_dm: "As a DM to myself",
  none: "Not at all",
};

type Props = Changing<Fields> & { others: string[]; overview: Overview; showJson: () => void };

export function Form({ value: config, onChange, others, overview, showJson }: Props) {
  const set = (field: string) => (value: unknown) => onChange({ ...config, [field]: value });
  const typed = (field: string) => ({
    value: textOf(config[field]),
    onChange: (event: { target: { value: string } }) => set(field)(unlessEmpty(event.target.value)),
  });
  const picked = (field: string, options: Record<string, string>) => {
    const value = textOf(config[field]);
    return {
      value,
      options: { ...options, [value]: options[value] ?? value },
      onChange: (option: string) => set(field)(unlessEmpty(option)),
    };
  };
  const tools = { newId: (stem: string) => freshId(stem, config), showJson };
  const onHit = textsOf(config.onHit);
  const rollup = fieldsOf(config.rollup);

  return (
    <>
      <Labelled label="Name" maxLength={60} placeholder="Such as escalations" {...typed("name")} />
      <Part title="Where to look">
        <Channels value={listOf(config.channels)} onChange={set("channels")} {...{ overview, tools }} />
      </Part>
      <Part title="What counts">
        <p className={page.meta}>
          A message is a hit if any matcher fits and no exclude does. With no matcher, all that is said in the
          channels above is.
        </p>
        <Matchers value={listOf(config.globalMatchers)} onChange={set("globalMatchers")} tools={tools} />
      </Part>
      <Part title="What to write">
        <LabelledLines
          label="Prompt"
          help="For the model, if the crew is on. With no model, the report lists the hits with what was said around them."
          placeholder="A short summary"
          rows={5}
          {...typed("prompt")}
        />
      </Part>
      <Part title="When">
        <Schedule of="Run" value={config.schedule} onChange={set("schedule")} showJson={showJson} />
        <fieldset>
          <legend>As soon as a message is a hit</legend>
          {Object.entries(onHits).map(([act, label]) => (
            <Checkbox
              key={act}
              checked={onHit.includes(act)}
              onChange={({ target }) =>
                set("onHit")(target.checked ? [...onHit, act] : onHit.filter((other) => other !== act))
              }
            >
              {label}
            </Checkbox>
          ))}
        </fieldset>
        <LabelledSelect label="Deliver a scheduled report" {...picked("deliver", deliveries)} />
      </Part>
      <Fold title="Rollup, folder and defaults">
        <div className={page.stack}>
          <Schedule
            of="Rollup"
            value={rollup.schedule}
            onChange={(schedule) => set("rollup")(unlessEmpty({ ...rollup, schedule }))}
            showJson={showJson}
          />
          <Labelled
            label="Folder"
            help="Each report is also written there as Markdown."
            {...typed("folder")}
          />
          <LabelledSelect
            label="Defaults from"
            help="That watch fills in what this one leaves out, and its excludes apply here too."
            {...picked("defaults", {
              "": "No other watch",
              ...Object.fromEntries(others.map((name) => [name, name])),
            })}
          />
        </div>
      </Fold>
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className={styles.part} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
