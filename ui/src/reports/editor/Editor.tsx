import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { Overview, WatchEntry } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Confirm } from "../../parts/Confirm";
import { Lines } from "../../parts/inputs";
import { Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import shared from "../Reports.module.css";
import { Scroller } from "../Scroller";
import { type Edit, edits, NEW } from "../state";
import { read, write } from "./config";
import styles from "./Editor.module.css";
import { save } from "./editing";
import { Form } from "./Form";
import { Preview } from "./Preview";

type Props = { name: string; edit: Edit; watches: WatchEntry[]; overview: Overview };

/** The text is the one truth, and the form a view of it. So the form cannot lose a field. */
export function Editor({ name, edit, watches, overview }: Props) {
  const { text } = edit;
  const config = useMemo(() => read(text), [text]);
  const asJson = edit.asJson || !config;
  const [discarding, setDiscarding] = useState(false);
  // A watch that was removed meanwhile is saved as a new one.
  const replaces = watches.some((watch) => watch.name === name) ? name : undefined;
  const saving = useMutation({ mutationFn: () => save({ source: { text }, replaces }, name) });
  function change(changed: Partial<Edit>) {
    if (saving.isPending) return;
    saving.reset();
    edits.put(name, { ...edit, ...changed });
  }
  const discard = async () => edits.put(name, undefined);

  return (
    <>
      <header className={styles.header}>
        <div className={shared.bar}>
          <h1>{name === NEW ? "New watch" : `Edit ${name}`}</h1>
          <Button
            small
            aria-pressed={!asJson}
            disabled={!config}
            title={config ? undefined : "Mend the JSON first"}
            onClick={() => change({ asJson: false })}
          >
            Form
          </Button>
          <Button small aria-pressed={asJson} onClick={() => change({ asJson: true })}>
            JSON
          </Button>
          <span className={styles.gap} />
          <Button onClick={() => (text === edit.original ? discard() : setDiscarding(true))}>Cancel</Button>
          <Button look="primary" busy={saving.isPending} onClick={() => saving.mutate()}>
            Save
          </Button>
        </div>
        <Problem problem={saving.error} />
      </header>
      <div className={styles.panes}>
        <Scroller label="Editor" className={asJson ? styles.json : styles.form}>
          {asJson ? (
            <>
              <Lines
                aria-label="The watch as JSON"
                value={text}
                onChange={(event) => change({ text: event.target.value, asJson: true })}
              />
              <p className={page.meta}>Comments are allowed. A change in the form drops them.</p>
            </>
          ) : (
            <Form
              value={config}
              onChange={(changed) => change({ text: write(changed) })}
              others={watches.map((watch) => watch.name).filter((other) => other !== name)}
              overview={overview}
              showJson={() => change({ asJson: true })}
            />
          )}
        </Scroller>
        <Preview text={text} />
      </div>
      {discarding && (
        <Confirm title="Discard your edits" verb="Discard" run={discard} onClose={() => setDiscarding(false)}>
          <p>What you changed here is not saved.</p>
        </Confirm>
      )}
    </>
  );
}
