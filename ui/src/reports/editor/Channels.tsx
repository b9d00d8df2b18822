import { X } from "lucide-react";
import type { Overview } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Fold } from "../../parts/Fold";
import { Select } from "../../parts/inputs";
import page from "../../parts/page.module.css";
import { channelOptions } from "../../shell/workspaces";
import { type Changing, type Fields, idOf, listOf, unlessEmpty, withId } from "./config";
import styles from "./Editor.module.css";
import { ListInput } from "./ListInput";
import { Matchers, type Tools } from "./Matchers";

type Props = Changing<unknown[]> & { overview: Overview; tools: Tools };

export function Channels({ value: channels, onChange, overview, tools }: Props) {
  const known = channelOptions(overview);
  const labelOf = (channel: unknown) => known[idOf(channel)] ?? idOf(channel);
  const taken = channels.map(labelOf);
  const left = Object.entries(known).filter(([, label]) => !taken.includes(label));
  return (
    <>
      {channels.length === 0 && <p className={page.meta}>Every channel, until you add one.</p>}
      {channels.map((entry, index) => {
        const channel = withId(entry);
        const label = labelOf(channel);
        const users = listOf(channel.users);
        const matchers = listOf(channel.matchers);
        const also = listOf(channel.alsoChannels).map(labelOf);
        const change = (changed: Fields) => onChange(channels.with(index, { ...channel, ...changed }));
        // A person who stays keeps the name and the role.
        const person = (id: string) => users.find((user) => idOf(user) === id) ?? { id };
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a file may list a channel twice
          <fieldset key={index} className={styles.channel} aria-label={label}>
            <div className={styles.row}>
              <strong dir="auto">{[label, ...also].join(", ")}</strong>
              <span className={page.meta}>from</span>
              <ListInput
                label={`People in ${label}`}
                placeholder="everybody, or names such as ana, ben"
                value={users.map(idOf)}
                onChange={(ids) => change({ users: unlessEmpty(ids.map(person)) })}
              />
              <Button
                look="quiet"
                icon={X}
                aria-label={`Remove ${label}`}
                onClick={() => onChange(channels.toSpliced(index, 1))}
              />
            </div>
            <Fold
              title={`Matchers for this channel only${matchers.length > 0 ? ` (${matchers.length})` : ""}`}
            >
              <Matchers
                value={matchers}
                onChange={(all) => change({ matchers: unlessEmpty(all) })}
                tools={tools}
              />
            </Fold>
          </fieldset>
        );
      })}
      {left.length > 0 && (
        <Select<string>
          aria-label="Add a channel"
          className={styles.add}
          value=""
          options={{ "": "Add a channel…", ...Object.fromEntries(left) }}
          onChange={(id) => id && onChange([...channels, { id }])}
        />
      )}
    </>
  );
}
