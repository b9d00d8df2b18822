import { Copy, Wrench } from "lucide-react";
import type { Detail, FoundLink, HandOff } from "../api/generated";
import { copyTask } from "../fix/dispatch";
import { ReadyFix } from "../fix/ReadyFix";
import { Button } from "../parts/Button";
import { copy } from "../parts/copy";
import { Fold } from "../parts/Fold";
import { Link } from "../parts/Link";
import { Tag } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { capitalised } from "../parts/words";
import styles from "./Findings.module.css";

/** What agents wrote about an item. All of it is plain text, but for the addresses of its links. */
export function Findings({ detail, onRow }: { detail: Detail; onRow?: boolean }) {
  const { note, links, investigated_at, hand_off } = detail.findings;
  const now = useNow();
  if (!note && links.length === 0 && !investigated_at && !hand_off) return null;
  return (
    <section className={styles.findings} aria-label="Findings">
      {note && (
        <div>
          <h3>The crew’s note</h3>
          <p dir="auto">{note}</p>
        </div>
      )}
      {(investigated_at || links.length > 0) && (
        <div>
          <h3>{investigated_at ? `Investigated ${moment(investigated_at, now)}` : "Links"}</h3>
          {links.length === 0 && <p>No issue or pull request was found.</p>}
          <ul>
            {links.map((link) => (
              <LinkLine key={link.url} link={link} />
            ))}
          </ul>
        </div>
      )}
      {hand_off && <Task handOff={hand_off} detail={detail} onRow={onRow} />}
    </section>
  );
}

function LinkLine({ link: { url, title, state } }: { link: FoundLink }) {
  const [, repository, number] =
    /^https:\/\/github\.com\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)/.exec(url) ?? [];
  const address = repository ? `${repository}#${number}` : url;
  return (
    <li>
      <Link url={url}>
        <bdi>{title ?? address}</bdi>
      </Link>{" "}
      {title && <small>{address}</small>} {state && <Tag>{capitalised(state)}</Tag>}
    </li>
  );
}

type TaskProps = { handOff: HandOff; detail: Detail; onRow?: boolean };

function Task({ handOff: { title, repo, prompt, at }, detail, onRow }: TaskProps) {
  const now = useNow();
  return (
    <div>
      <header>
        <h3>
          Hand-off for {repo} · {moment(at, now)}
        </h3>
        <Button small icon={Copy} onClick={() => (detail.is_ready ? copyTask(detail.key) : copy(prompt))}>
          Copy task
        </Button>
      </header>
      <p className={styles.title}>
        <Wrench aria-hidden />
        <strong dir="auto">{title}</strong>
      </p>
      {detail.is_ready ? (
        <ReadyFix detail={detail} onRow={onRow} />
      ) : (
        <Fold title="The task" open={onRow && !detail.fix}>
          <p dir="auto">{prompt}</p>
        </Fold>
      )}
    </div>
  );
}
