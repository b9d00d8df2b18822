import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Grant, Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Fold } from "../parts/Fold";
import { Link } from "../parts/Link";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { useNow } from "../parts/time";
import { count } from "../parts/words";
import styles from "./grants.module.css";
import { useRevoke } from "./revoke";
import { expiry, usage, workspaceOf } from "./words";

export function GrantsDialog({ overview, onClose }: { overview: Overview; onClose: () => void }) {
  const { grants } = overview;
  const revoke = useRevoke();
  const all = useQuery({ queryKey: ["grants"], queryFn: () => call("grants", { all: true }) });
  const ended = all.data?.filter(({ ended }) => ended !== null) ?? [];
  // The next row moves up under the second half of a double click.
  const revoking = (grant: Grant | null) => ({
    busy: revoke.isPending && revoke.variables?.id === grant?.id,
    onClick: (event: { detail: number }) => event.detail <= 1 && revoke.mutate(grant),
  });
  return (
    <Dialog title="Grants" width={560} onClose={onClose}>
      <div className={page.stack}>
        <p className={page.muted}>
          {grants.length > 0
            ? "Under a grant, Slack Radar writes in one thread or channel without a click each time."
            : "No grant is live. Sharing a session makes one, and so do standing replies."}
        </p>
        {grants.length > 0 && (
          <ul className={styles.list} aria-label="Live grants">
            {grants.map((grant) => (
              <li key={grant.id} aria-label={grant.line}>
                <Facts grant={grant} overview={overview} />
                <Button small {...revoking(grant)}>
                  Revoke
                </Button>
              </li>
            ))}
          </ul>
        )}
        <Problem problem={revoke.error} />
        {grants.length > 1 && (
          <div className={page.inline}>
            <Button {...revoking(null)}>Revoke all</Button>
          </div>
        )}
        <Problem problem={all.error} retry={all.refetch} />
        {ended.length > 0 && (
          <Fold title={count(ended.length, "has ended", "have ended")}>
            <ul className={styles.list} aria-label="Ended grants">
              {ended.map((grant) => (
                <li key={grant.id}>
                  <Facts grant={grant} overview={overview} />
                </li>
              ))}
            </ul>
          </Fold>
        )}
      </div>
    </Dialog>
  );
}

function Facts({ grant, overview }: { grant: Grant; overview: Overview }) {
  const now = useNow();
  const { line, share, ended, permalink, problem } = grant;
  const facts = [
    workspaceOf(grant, overview),
    ...(ended ? [usage(grant), ended] : [share?.access_line, expiry(grant, now), usage(grant)]),
  ];
  return (
    <div>
      <p dir="auto">{line}</p>
      <p className={page.meta}>
        {facts.filter(Boolean).join(" · ")}
        {permalink && (
          <>
            {" · "}
            <Link url={permalink}>Open in Slack</Link>
          </>
        )}
      </p>
      {!ended && <Problem problem={problem} />}
    </div>
  );
}
