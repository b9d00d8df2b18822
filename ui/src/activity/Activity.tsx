import { useInfiniteQuery } from "@tanstack/react-query";
import {
  Bot,
  CircleAlert,
  Database,
  FolderInput,
  KeyRound,
  Newspaper,
  Radio,
  RefreshCw,
  ScrollText,
  Send,
  Settings2,
  SquareTerminal,
  Telescope,
} from "lucide-react";
import { Fragment, useState } from "react";
import { call } from "../api/client";
import type { Activity as Entry, Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Checkbox } from "../parts/inputs";
import { Empty, Failed, Loading } from "../parts/notes";
import { Page } from "../parts/Page";
import { clock, day, inFull, useNow } from "../parts/time";
import { capitalised } from "../parts/words";
import { follow } from "../shell/place";
import { RunList } from "../team/Runs";
import styles from "./Activity.module.css";

const PAGE = 100;
const icons = {
  crew: Bot,
  poll: RefreshCw,
  data: Database,
  login: KeyRound,
  import: FolderInput,
  send: Send,
  digest: Newspaper,
  settings: Settings2,
  session: SquareTerminal,
  watch: Telescope,
  grant: Radio,
};

export function Activity({ overview }: { overview: Overview }) {
  const { active } = overview.agents;
  const now = useNow();
  const [onlyGrants, setOnlyGrants] = useState(false);
  const log = useInfiniteQuery({
    queryKey: ["activity"],
    queryFn: ({ pageParam }) => call("activity", { before: pageParam, limit: PAGE }),
    initialPageParam: null as number | null,
    getNextPageParam: (entries) => entries[PAGE - 1]?.id,
    gcTime: 0,
  });
  if (log.error) return <Failed problem={log.error} retry={log.refetch} />;
  const entries = log.data?.pages.flat();
  if (!entries) return <Loading />;
  if (entries.length === 0 && active.length === 0) {
    return (
      <Empty
        icon={ScrollText}
        title="Nothing has happened yet"
        text="Polls, sends, digests, the crew’s runs and changes are logged here."
      />
    );
  }

  const ofGrants = entries.filter(({ kind }) => kind === "grant");
  const shown = onlyGrants ? ofGrants : entries;
  const days = shown.map(({ at }) => day(at, now));
  return (
    <Page title="Activity">
      {(onlyGrants || ofGrants.length > 0) && (
        <Checkbox checked={onlyGrants} onChange={(event) => setOnlyGrants(event.target.checked)}>
          Only grants
        </Checkbox>
      )}
      {active.length > 0 && !onlyGrants && (
        <section aria-label="Under way">
          <h2 className={styles.day}>Under way</h2>
          <RunList runs={active} coverage={overview.coverage} />
        </section>
      )}
      {shown.map((entry, index) => (
        <Fragment key={entry.id}>
          {days[index] !== days[index - 1] && (
            <h2 className={styles.day}>{capitalised(days[index] ?? "")}</h2>
          )}
          <Line entry={entry} />
        </Fragment>
      ))}
      {log.hasNextPage && (
        <Button className={styles.older} busy={log.isFetchingNextPage} onClick={() => log.fetchNextPage()}>
          Show older
        </Button>
      )}
    </Page>
  );
}

function Line({ entry: { at, kind, text, failed, key } }: { entry: Entry }) {
  const Icon = failed ? CircleAlert : icons[kind];
  return (
    <div className={styles.line} data-where={text} data-failed={failed || undefined}>
      <Icon role="img" aria-label={failed ? "Failed" : capitalised(kind)} />
      <p>{text}</p>
      {key && (
        <Button small look="quiet" onClick={() => follow({ type: "item", key })}>
          Open
        </Button>
      )}
      <time dateTime={at} title={inFull(at)}>
        {clock(at)}
      </time>
    </div>
  );
}
