import { useQuery } from "@tanstack/react-query";
import { AtSign, Hash, Lock, Users } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { call } from "../api/client";
import type { ChannelChoice } from "../api/generated";
import { settingsQuery, useChangeSettings } from "../api/queries";
import { asList, named } from "../api/settings";
import { Button } from "../parts/Button";
import { Checkbox, Input } from "../parts/inputs";
import { Labelled } from "../parts/Labelled";
import { figure } from "../parts/locale";
import { Caution, Hint, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { setUp } from "../shell/place";
import { lacks, titleOf, useSetUpWorkspace } from "../shell/workspaces";
import styles from "./Setup.module.css";

/** A workspace can have tens of thousands. The search finds the rest. */
const LISTED = 250;
const icons = { public: Hash, private: Lock, dm: AtSign, group_dm: Users };

const isChat = ({ kind }: ChannelChoice) => kind === "dm" || kind === "group_dm";
/** Its label, less the sign that its icon shows. */
const nameOf = ({ label }: ChannelChoice) => label.replace(/^[#@]/, "");

export function Channels() {
  const { workspace, connection, connections } = useSetUpWorkspace();
  const settings = useQuery(settingsQuery(workspace));
  const cannotList = lacks(connection, "list_channels");
  const listing = useQuery({
    queryKey: ["list_channels", workspace, cannotList],
    queryFn: () => (cannotList ? [] : call("list_channels", { workspace })),
    meta: { onDemand: true },
    gcTime: 0,
  });
  const change = useChangeSettings(workspace);
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [typed, setTyped] = useState<string>();

  const unlisted = cannotList ?? (listing.error?.code === "unsupported" && listing.error.message);
  const choices = listing.data ?? [];
  const isChosen = ({ id, watched }: ChannelChoice) => toggled[id] ?? watched;
  const chosen = choices.filter(isChosen);
  // What is watched but not in Slack's list must not be dropped unseen.
  const listed = new Set(
    choices.flatMap(({ id, name, watched }) => (watched ? [id, `<#${id}>`, `#${name}`] : [])),
  );
  const others =
    typed ??
    asList(named(settings.data, "channels"))
      .filter((entry) => !listed.has(entry))
      .join(", ");

  return (
    <form
      className={page.stack}
      onSubmit={(event) => {
        event.preventDefault();
        // Slack's own spelling of a channel, which cannot be taken for a name.
        const channels = [...chosen.map(({ id }) => `<#${id}>`), others].filter(Boolean).join(", ");
        change.mutate({ channels }, { onSuccess: () => setUp(undefined) });
      }}
    >
      <header>
        <h1>Choose channels{connection && connections.length > 1 && ` in ${titleOf(connection)}`}</h1>
        <p>Only these are read. You can change them in Settings.</p>
      </header>
      {listing.isPending && (
        <p className={page.muted} role="status">
          Asking Slack for your channels…
        </p>
      )}
      {unlisted ? (
        <Caution>
          There is no list to pick from. <Hint text={unlisted} />
        </Caution>
      ) : (
        <Problem problem={listing.error} retry={listing.refetch} />
      )}
      {choices.length > 0 && (
        <Picker
          choices={choices}
          isChosen={isChosen}
          toggle={(choice) => setToggled({ ...toggled, [choice.id]: !isChosen(choice) })}
        />
      )}
      {!listing.isPending && (
        <Labelled
          label={choices.length > 0 ? "Other channels" : "Channels"}
          name="channels"
          placeholder="#names, ids or links, with commas between"
          help={choices.length === 0 && "In Slack, right-click a channel and copy its link."}
          value={others}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <Problem problem={change.error ?? settings.error} />
      <footer>
        <Button
          type="submit"
          look="primary"
          busy={change.isPending}
          disabled={listing.isPending || !settings.data}
        >
          Watch these channels
        </Button>
        <span className={styles.chosen} role="status">
          {chosen.length > 0 &&
            `${figure(chosen.length)} ticked: ${chosen.map(({ label }) => label).join(", ")}`}
        </span>
      </footer>
    </form>
  );
}

type PickerProps = {
  choices: ChannelChoice[];
  isChosen: (choice: ChannelChoice) => boolean;
  toggle: (choice: ChannelChoice) => void;
};

function Picker({ choices, isChosen, toggle }: PickerProps) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().replace(/^[#@]/, "").toLowerCase();
  const [showsChats, setShowsChats] = useState(false);
  const hasBoth = choices.some(isChat) && !choices.every(isChat);
  // A search looks through both lists, unless # or @ says which.
  const sign = /^\s*([#@])/.exec(search)?.[1];
  const chats = sign ? sign === "@" : wanted || !hasBoth ? undefined : showsChats;
  const found = choices.filter(
    (choice) => (chats ?? isChat(choice)) === isChat(choice) && nameOf(choice).toLowerCase().includes(wanted),
  );
  found.sort((a, b) => Number(b.watched) - Number(a.watched));
  return (
    <fieldset className={styles.picker} aria-label="Channel picker" onKeyDown={moveByArrow}>
      <Input
        aria-label="Find a channel"
        placeholder="Find a channel or a person, and press Enter to tick it"
        autoFocus
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          const best = found.find((choice) => nameOf(choice).toLowerCase() === wanted) ?? found[0];
          if (wanted && best) toggle(best);
          event.currentTarget.select();
        }}
      />
      {hasBoth && (
        <div className={styles.kinds}>
          {[false, true].map((ofChats) => (
            <Button
              key={String(ofChats)}
              small
              aria-pressed={chats === ofChats}
              onClick={() => {
                setShowsChats(ofChats);
                setSearch("");
              }}
            >
              {ofChats ? "Direct messages" : "Channels"}
            </Button>
          ))}
        </div>
      )}
      <ul aria-label="Channels">
        {found.slice(0, LISTED).map((choice, index) => {
          const Icon = icons[choice.kind];
          return (
            <li key={choice.id}>
              <Checkbox
                aria-label={choice.label}
                value={choice.id}
                tabIndex={index === 0 ? 0 : -1}
                checked={isChosen(choice)}
                onChange={() => toggle(choice)}
              >
                <Icon aria-hidden />
                <bdi>{nameOf(choice)}</bdi>
              </Checkbox>
            </li>
          );
        })}
        {found.length === 0 && <li className={page.muted}>Nothing of yours has that name.</li>}
        {found.length > LISTED && (
          <li className={page.muted}>Type to find the other {figure(found.length - LISTED)}.</li>
        )}
      </ul>
    </fieldset>
  );
}

/** Arrows walk the list, so that Tab can pass hundreds of channels in one step. */
function moveByArrow(event: KeyboardEvent<HTMLElement>) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const fields = [...event.currentTarget.querySelectorAll("input")];
  fields[fields.indexOf(event.target as HTMLInputElement) + by]?.focus();
}
