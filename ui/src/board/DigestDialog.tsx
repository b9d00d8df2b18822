import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Overview } from "../api/generated";
import { Dialog } from "../parts/Dialog";
import { Loading, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { moment, useNow } from "../parts/time";
import { TopItems } from "./TopItems";

export function DigestDialog({ overview, onClose }: { overview: Overview; onClose: () => void }) {
  const { data: digest, error, refetch } = useQuery({ queryKey: ["digest"], queryFn: () => call("digest") });
  const now = useNow();
  return (
    <Dialog title={digest?.title ?? "Digest"} width={640} onClose={onClose}>
      <Problem problem={error} retry={refetch} />
      {!digest && !error && <Loading />}
      {digest && (
        <div className={page.stack}>
          <h3>{digest.headline}</h3>
          <ul className={page.muted}>
            {digest.figures.map((figure) => (
              <li key={figure}>{figure}</li>
            ))}
          </ul>
          <TopItems entries={digest.entries} />
          {overview.next_digest_at && (
            <p className={page.meta}>Next digest: {moment(overview.next_digest_at, now)}</p>
          )}
        </div>
      )}
    </Dialog>
  );
}
