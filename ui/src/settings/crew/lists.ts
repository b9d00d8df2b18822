// `repositories` and `no_model_channels`, read and changed one channel at a time.

import type { Coverage } from "../../api/generated";

export type Channel = {
  /** How it is written into a setting. */
  entry: string;
  /** Every entry that names it. A name fits each workspace's channel of that name. */
  names: string[];
  label: string;
  workspace: string | null;
};

const entriesOf = (list: string) => list.split(", ").filter(Boolean);

/** Each as its channel, which is empty for all channels, and its repository. */
const pairsOf = (list: string) =>
  entriesOf(list).map((entry) => {
    const sign = entry.indexOf("=");
    return { channel: entry.slice(0, Math.max(sign, 0)), repository: entry.slice(sign + 1) };
  });

export const byName = (entry: string): Channel => ({
  entry,
  names: [entry],
  label: entry.replace(/^<#(.*)>$/, "$1"),
  workspace: null,
});

/** The known channels, then those that only the two settings name. */
export function channelsOf(coverage: Coverage[], withheld: string, repositories: string): Channel[] {
  const known = coverage.map(({ channel, name, label, workspace }) => {
    const ids = channel ? [`<#${channel}>`, channel] : [name];
    return { entry: ids[0] ?? name, names: [...ids, `#${name.toLowerCase()}`], label, workspace };
  });
  const named = new Set([...entriesOf(withheld), ...pairsOf(repositories).map(({ channel }) => channel)]);
  const unknown = [...named].filter((entry) => entry && !known.some(({ names }) => names.includes(entry)));
  return [...new Map([...known, ...unknown.map(byName)].map((it) => [it.entry, it])).values()];
}

/** What an entry becomes without `channel`: itself, or the namesakes that it also stood for. */
function without(entry: string, channel: Channel, all: Channel[]): string[] {
  if (!channel.names.includes(entry)) return [entry];
  return all.filter((it) => it.entry !== channel.entry && it.names.includes(entry)).map((it) => it.entry);
}

export const isWithheld = (list: string, { names }: Channel) =>
  entriesOf(list).some((entry) => names.includes(entry));

export function withWithheld(list: string, channel: Channel, all: Channel[], withheld: boolean): string {
  const others = entriesOf(list).flatMap((entry) => without(entry, channel, all));
  return (withheld ? [...others, channel.entry] : others).join(", ");
}

export const ALL_CHANNELS = byName("");

export function repositoriesOf(list: string, { names }: Channel): string {
  const own = pairsOf(list).filter(({ channel }) => names.includes(channel));
  return [...new Set(own.map(({ repository }) => repository))].join(", ");
}

export function withRepositories(list: string, channel: Channel, all: Channel[], typed: string): string {
  const spell = (entry: string, repository: string) => (entry ? `${entry}=${repository}` : repository);
  const others = pairsOf(list).flatMap((pair) =>
    without(pair.channel, channel, all).map((entry) => spell(entry, pair.repository)),
  );
  // Parted as the core parts a list, since each needs the channel before it.
  const own = typed
    .replace(/\[[^[\]]*\]\(([^()\s]+)\)|<([^<>|]*)[^<>]*>/g, " $1$2 ")
    .split(/[\s,;，、；[\]"'`“”‘’]+/)
    .filter((word) => /[^-–*•#.]/.test(word));
  return [...others, ...own.map((repository) => spell(channel.entry, repository))].join(", ");
}
