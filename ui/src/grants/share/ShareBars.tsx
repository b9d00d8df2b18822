import { useState } from "react";
import { call } from "../../api/client";
import type { Grant, Share } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Link } from "../../parts/Link";
import { Caution, Problem } from "../../parts/notes";
import { useNow } from "../../parts/time";
import { Granting } from "../Granting";
import styles from "../grants.module.css";
import { useRevoke } from "../revoke";
import { expiry, usage } from "../words";
import { useAccess } from "./useAccess";
import { useShares } from "./useShares";

type Shared = { grant: Grant; share: Share };

export function ShareBars({ session }: { session: number }) {
  return useShares(session).map((shared) => <Bar key={shared.grant.id} {...shared} />);
}

function Bar({ grant, share }: Shared) {
  const now = useNow();
  const revoke = useRevoke();
  const [changing, setChanging] = useState(false);
  return (
    <section className={styles.bar} aria-label="Shared in Slack">
      <p title={usage(grant)}>
        <span title={`:${share.emoji}: addresses it in the thread`}>{share.glyph}</span>{" "}
        <strong>
          <bdi>{grant.channel_label}</bdi>
        </strong>{" "}
        · <bdi>{share.access_line}</bdi> · {expiry(grant, now)}
      </p>
      {grant.permalink && <Link url={grant.permalink}>Thread</Link>}
      <Button small onClick={() => setChanging(true)}>
        Access…
      </Button>
      <Button small busy={revoke.isPending} onClick={() => revoke.mutate(grant)}>
        Stop sharing
      </Button>
      <Problem problem={revoke.error ?? grant.problem} />
      {changing && <AccessDialog grant={grant} share={share} onClose={() => setChanging(false)} />}
    </section>
  );
}

function AccessDialog({ grant, share, onClose }: Shared & { onClose: () => void }) {
  const { fields, choice: access, warning } = useAccess(share);
  const run = access && (() => call("set_access", { grant: grant.id, access }));
  return (
    <Granting title="Access" verb="Set access" run={run} onClose={onClose}>
      {fields}
      {warning && <Caution>{warning}</Caution>}
    </Granting>
  );
}
