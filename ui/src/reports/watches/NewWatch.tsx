import { useQuery } from "@tanstack/react-query";

import { call } from "../../api/client";
import { onDesktop, pickWatch } from "../../api/desktop";
import type { WatchTemplate } from "../../api/generated";
import { useChange } from "../../api/queries";
import { Button } from "../../parts/Button";
import { Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { BLANK } from "../editor/config";
import { beginEdit, save } from "../editor/editing";
import shared from "../Reports.module.css";
import { Scroller } from "../Scroller";
import { NEW } from "../state";
import styles from "./Watches.module.css";

export function NewWatch({ isFirst }: { isFirst: boolean }) {
  const templates = useQuery({ queryKey: ["watch_templates"], queryFn: () => call("watch_templates") });
  const importing = useChange(async () => {
    const file = await pickWatch();
    if (file) await save({ source: { file } });
  });
  return (
    <Scroller label="New watch" className={`${shared.column} ${styles.start}`}>
      <div>
        <h1 className={shared.title}>{isFirst ? "No watch yet" : "New watch"}</h1>
        <p className={page.muted}>
          A watch follows a topic for you: it says where to look, what counts, and what to write about it. You
          see what it finds before you save it.
        </p>
      </div>
      <Problem problem={templates.error} retry={templates.refetch} />
      {templates.isPending && <Loading />}
      <ul className={styles.templates} aria-label="Templates">
        {templates.data?.map((template) => (
          <Template key={template.name} {...template} />
        ))}
      </ul>
      <div className={page.inline}>
        <Button onClick={() => beginEdit(NEW, BLANK)}>Start from blank</Button>
        {onDesktop() && (
          <>
            <Button busy={importing.isPending} onClick={() => importing.mutate()}>
              Import a file…
            </Button>
            <span className={page.meta}>A watch’s JSON, or a config of slack-manager-ai-helper.</span>
          </>
        )}
      </div>
      <Problem problem={importing.error} />
    </Scroller>
  );
}

function Template({ name, title, about, text }: WatchTemplate) {
  return (
    <li>
      <button type="button" data-template={name} onClick={() => beginEdit(NEW, text)}>
        <strong>{title}</strong> <span>{about}</span>
      </button>
    </li>
  );
}
