import { useState } from "react";
import type { Coverage, Setting } from "../../api/generated";
import { asTyped } from "../../api/settings";
import { Button } from "../../parts/Button";
import { Checkbox, Input } from "../../parts/inputs";
import { Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { Field, useSetting } from "../fields";
import styles from "./Crew.module.css";
import { byName, type Channel, channelsOf, isWithheld, repositoriesOf, withWithheld } from "./lists";
import { useRepositories } from "./Repositories";

const AT_FIRST = 8;

type Props = { repositories: Setting; withheld: Setting; coverage: Coverage[] };

export function ByChannel({ repositories, withheld, coverage }: Props) {
  const { value, save, outcome } = useSetting(withheld);
  const [sought, setSought] = useState("");
  const [whole, setWhole] = useState(false);
  const all = channelsOf(coverage, asTyped(withheld), asTyped(repositories));
  const isSet = (it: Channel) => isWithheld(value, it) || repositoriesOf(asTyped(repositories), it) !== "";
  // Taken once, so that no row leaves from under the pointer when its mark is cleared.
  const [setAtFirst] = useState(() => all.filter(isSet).map(({ entry }) => entry));
  const name = sought.trim();
  const shown = name
    ? found(all, name)
    : all.filter((it, index) => whole || index < AT_FIRST || isSet(it) || setAtFirst.includes(it.entry));
  const several = new Set(coverage.map(({ workspace }) => workspace).filter(Boolean)).size > 1;

  return (
    <div className={styles.channels}>
      <Field
        label="By channel"
        help="A channel’s own repositories replace those above. One that is never sent keeps its built-in verdicts."
        {...outcome}
      >
        <Input
          aria-label="Find a channel"
          placeholder="Find a channel, or name another"
          value={sought}
          onChange={({ target }) => setSought(target.value)}
          onKeyDown={({ key }) => key === "Escape" && setSought("")}
        />
      </Field>
      <ul aria-label="By channel">
        {shown.map((channel) => (
          <Line
            key={channel.entry}
            {...{ channel, all, repositories }}
            workspace={several ? channel.workspace : null}
            withheld={isWithheld(value, channel)}
            onMark={(on) => save(withWithheld(value, channel, all, on))}
          />
        ))}
      </ul>
      {!name && shown.length < all.length && (
        <Button small onClick={() => setWhole(true)}>
          {`Show ${all.length - shown.length} more`}
        </Button>
      )}
    </div>
  );
}

/** Mentions come from any channel, so one that is not known yet can be named too. */
function found(all: Channel[], name: string): Channel[] {
  // With no digit it is a name in capitals, and an id made of it would hold nothing back.
  const id = name.match(/\b(?=\w*\d)[CDG][A-Z0-9]{7,}\b/)?.[0];
  const part = name.toLowerCase().replace(/^[#@]/, "");
  const fits = all.filter(
    ({ label, names }) => (id && names.includes(id)) || label.toLowerCase().includes(part),
  );
  const isKnown = fits.some(({ names }) => names.includes(id ?? `#${part}`));
  const isName = /^[^\s,;=/<>]+$/.test(part) && !name.startsWith("@");
  return isKnown || !(id || isName) ? fits : [...fits, byName(id ?? `#${part}`)];
}

type LineProps = {
  channel: Channel;
  all: Channel[];
  repositories: Setting;
  workspace: string | null;
  withheld: boolean;
  onMark: (withheld: boolean) => void;
};

function Line({ channel, all, repositories, workspace, withheld, onMark }: LineProps) {
  const { control, outcome } = useRepositories(repositories, channel, all);
  const title = workspace ? `${channel.label} in ${workspace}` : channel.label;
  const note = all.includes(channel) ? workspace : "not in the list yet";
  return (
    <li aria-label={title}>
      <p title={title}>
        <bdi>{channel.label}</bdi> {note && <span className={page.meta}>{note}</span>}
      </p>
      <Checkbox
        aria-label={`Never send ${title} to a model`}
        checked={withheld}
        onChange={({ target }) => onMark(target.checked)}
      >
        Never send to a model
      </Checkbox>
      <Input
        aria-label={`Repositories of ${title}`}
        placeholder={withheld ? "Not investigated" : "Its own repositories, if any"}
        disabled={withheld}
        {...control}
      />
      <Problem problem={outcome.problem} />
    </li>
  );
}
