import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Plus } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { call } from "../api/client";
import type { ItemKey, SaveSnippetRequest } from "../api/generated";
import { refetchAll, useChange } from "../api/queries";
import menu from "../commands/commands.module.css";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Input, Lines } from "../parts/inputs";
import { Problem } from "../parts/notes";
import styles from "./Snippets.module.css";

type Props = { itemKey: ItemKey; draft: string; onPick: (text: string) => void; onClose: () => void };

/** Picks a saved text for the reply box, and keeps the list of them. A new one starts from `draft`. */
export function Snippets({ itemKey, draft, onPick, onClose }: Props) {
  const [editing, setEditing] = useState<SaveSnippetRequest>();
  return (
    <Dialog title="Snippets" width={520} bare onClose={onClose}>
      {editing ? (
        <Form snippet={editing} onDone={() => setEditing(undefined)} />
      ) : (
        <Picker {...{ itemKey, draft, onPick }} onEdit={setEditing} />
      )}
    </Dialog>
  );
}

type PickerProps = Omit<Props, "onClose"> & { onEdit: (snippet: SaveSnippetRequest) => void };

function Picker({ itemKey, draft, onPick, onEdit }: PickerProps) {
  const all = useQuery({ queryKey: ["snippets"], queryFn: () => call("snippets") });
  const [typed, setTyped] = useState("");
  const [marked, setMarked] = useState("");
  const input = useFocused<HTMLInputElement>();
  const pick = useChange(async (name: string) =>
    onPick((await call("snippet", { name, key: itemKey })).text),
  );
  const remove = useChange((name: string) => call("delete_snippet", { name }));
  const restore = useChange(async () => {
    if (remove.data) await call("save_snippet", remove.data);
    remove.reset();
  });

  const has = (text: string) => text.toLowerCase().includes(typed.trim().toLowerCase());
  const shown = (all.data ?? []).filter(({ name, text }) => has(name) || has(text));
  shown.sort((a, b) => Number(has(b.name)) - Number(has(a.name)));
  const current = shown.find(({ name }) => name === marked) ?? shown[0];
  return (
    <>
      <Command
        label="Find a snippet"
        className={menu.menu}
        value={current?.name ?? ""}
        onValueChange={setMarked}
        shouldFilter={false}
        vimBindings={false}
        // On its way to Edit or Delete, the pointer would mark every row that it crosses.
        disablePointerSelection
        loop
      >
        <Command.Input ref={input} placeholder="Find a snippet…" value={typed} onValueChange={setTyped} />
        <Command.List label="Snippets">
          {shown.map(({ name, text }) => (
            <Command.Item key={name} value={name} onSelect={() => pick.isPending || pick.mutate(name)}>
              <span dir="auto">{name}</span>
              <small dir="auto">{text}</small>
            </Command.Item>
          ))}
        </Command.List>
        {all.data && (
          <Command.Empty>{all.data.length > 0 ? "No snippet matches." : "No snippets yet."}</Command.Empty>
        )}
      </Command>
      <Problem problem={all.error ?? pick.error ?? remove.error ?? restore.error} />
      <footer className={styles.foot}>
        <Button small icon={Plus} onClick={() => onEdit({ name: typed.trim(), text: draft })}>
          {draft.trim() ? "Save the reply as a snippet" : "New snippet"}
        </Button>
        {remove.data && (
          <Button small look="quiet" busy={restore.isPending} onClick={() => restore.mutate()}>
            Undo the deletion
          </Button>
        )}
        <Button
          small
          disabled={!current}
          onClick={() => current && onEdit({ ...current, replaces: current.name })}
        >
          Edit
        </Button>
        <Button
          small
          disabled={!current}
          busy={remove.isPending}
          onClick={() => {
            if (current) remove.mutate(current.name);
            input.current?.focus();
          }}
        >
          Delete
        </Button>
      </footer>
    </>
  );
}

function Form({ snippet, onDone }: { snippet: SaveSnippetRequest; onDone: () => void }) {
  const [name, setName] = useState(snippet.name);
  const [text, setText] = useState(snippet.text);
  const id = useId();
  const first = useFocused<HTMLInputElement>();
  const save = useChange(async () => {
    await call("save_snippet", { ...snippet, name, text });
    await refetchAll();
    onDone();
  });
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        if (!save.isPending) save.mutate();
      }}
    >
      <label htmlFor={`${id}name`}>
        Name
        <Input ref={first} id={`${id}name`} value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      <label htmlFor={`${id}text`}>
        Text
        <Lines
          id={`${id}text`}
          rows={6}
          dir="auto"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      <small>{"{name}"} stands for the asker’s name.</small>
      <Problem problem={save.error} />
      <footer>
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" look="primary" busy={save.isPending}>
          Save
        </Button>
      </footer>
    </form>
  );
}

/** The dialog gives the focus only as it opens, and its two faces take turns. */
function useFocused<Field extends HTMLElement>() {
  const field = useRef<Field>(null);
  useEffect(() => field.current?.focus(), []);
  return field;
}
