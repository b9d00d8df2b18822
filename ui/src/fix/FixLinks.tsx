import type { Fix } from "../api/generated";
import { Link } from "../parts/Link";
import { Tag } from "../parts/notes";
import { capitalised } from "../parts/words";
import styles from "./fix.module.css";
import { checks, checksOf } from "./words";

/** A fix's ticket, and its PR with the state and the checks. */
export function FixLinks({ fix: { pull_request: pull, ticket } }: { fix: Fix }) {
  if (!pull && !ticket) return null;
  const checked = pull && checksOf(pull);
  return (
    <p className={styles.links}>
      {ticket && <Link url={ticket}>{nameOf(ticket)}</Link>}
      {pull && <Link url={pull.url}>PR #{pull.number}</Link>}
      {pull && <Tag>{capitalised(pull.state)}</Tag>}
      {checked && <span data-checks={checked}>{checks[checked]}</span>}
    </p>
  );
}

/** An agent gave the address, so one that is neither GitHub's nor Linear's shows its host. */
function nameOf(ticket: string): string {
  const [, number] = /^https:\/\/github\.com\/[^/]+\/[^/]+\/issues\/(\d+)/.exec(ticket) ?? [];
  const [, id] = /^https:\/\/linear\.app\/[^/]+\/issue\/([\w-]+)/.exec(ticket) ?? [];
  const [, host] = /^https?:\/\/(?:[^/?#\\]*@)?([^/?#\\]+)/i.exec(ticket) ?? [];
  return number ? `Issue #${number}` : (id ?? (host ? `Ticket at ${host}` : ticket));
}
