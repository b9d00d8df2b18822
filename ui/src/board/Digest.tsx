import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Board, DigestEntry, Overview, Said } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { PriorityMark, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { inFull, moment, useNow } from "../parts/time";
import { move, openItem } from "../shell/place";
import { toast, toastProblem } from "../shell/toast";
import styles from "./Board.module.css";

export function Today({ board, overview }: { board: Board; overview: Overview }) {
  const deliver = useChange(() =>
    call("deliver_digest").then(({ destination }) => {
      if (destination === "self_dm") toast.set({ text: "The digest was sent to you in Slack" });
      else move({ dialog: "digest" });
    }, toastProblem),
  );
  if (overview.item_count === 0) return null;
  // An empty Board speaks for itself below, and only there is it known whether that can be believed.
  const headline = board.needs.groups.some(({ total }) => total > 0) ? board.today : "Today";
  return (
    <section className={styles.today} aria-label="Today">
      <header>
        <h1 title={headline}>
          <Headline text={headline} />
        </h1>
        <Button small look="quiet" command="digest" onClick={() => move({ dialog: "digest" })}>
          Full digest
        </Button>
        {!overview.sample && (
          <Button small look="quiet" busy={deliver.isPending} onClick={() => deliver.mutate()}>
            Digest now
          </Button>
        )}
      </header>
      {board.lead_today && <LeadsSentence said={board.lead_today} />}
      <Entries entries={board.picks} />
    </section>
  );
}

/** It can be hours old, so it stands under the count and says when it was written. */
function LeadsSentence({ said: { text, at } }: { said: Said }) {
  const now = useNow();
  return (
    <p className={styles.said}>
      <small>
        Radar Lead,{" "}
        <time dateTime={at} title={inFull(at)}>
          {moment(at, now)}
        </time>
      </small>{" "}
      <bdi>{text}</bdi>
    </p>
  );
}

export function DigestDialog({ overview, onClose }: { overview: Overview; onClose: () => void }) {
  const { data: digest, error, refetch } = useQuery({ queryKey: ["digest"], queryFn: () => call("digest") });
  const now = useNow();
  return (
    <Dialog title={digest?.title ?? "Digest"} width={640} onClose={onClose}>
      <Problem problem={error} retry={refetch} />
      {digest && (
        <div className={page.stack}>
          <h3>{digest.headline}</h3>
          <ul className={page.muted}>
            {digest.figures.map((figure) => (
              <li key={figure}>{figure}</li>
            ))}
          </ul>
          <Entries entries={digest.entries} />
          {overview.next_digest_at && (
            <p className={page.meta}>Next digest: {moment(overview.next_digest_at, now)}</p>
          )}
        </div>
      )}
    </Dialog>
  );
}

/** The count stands out, and what follows its colon steps back. */
function Headline({ text }: { text: string }) {
  const end = text.indexOf(": ") + 1 || text.length;
  return (
    <>
      <strong>{text.slice(0, end)}</strong>
      {text.slice(end)}
    </>
  );
}

function Entries({ entries }: { entries: DigestEntry[] }) {
  if (entries.length === 0) return null;
  return (
    <ol className={styles.entries} aria-label="Top items">
      {entries.map(({ key, priority, summary, channel_label }) => (
        <li key={key}>
          <button type="button" onClick={() => openItem(key)}>
            <PriorityMark priority={priority} />
            <span dir="auto" title={summary}>
              {summary}
            </span>
            <small>{channel_label}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}
