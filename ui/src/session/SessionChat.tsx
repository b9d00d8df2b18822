import { useQuery } from "@tanstack/react-query";
import { ShareBars } from "../grants/share/ShareBars";
import { Failed, Loading, Problem } from "../parts/notes";
import { Composer } from "./Composer";
import { transcriptQuery } from "./queries";
import { SessionHeader } from "./SessionHeader";
import styles from "./Sessions.module.css";
import { Transcript } from "./Transcript";

/** Mount it anew for each session. */
export function SessionChat({ id }: { id: number }) {
  const { data, error, refetch, isFetchedAfterMount } = useQuery(transcriptQuery(id));
  if (error && !data) return <Failed problem={error} retry={refetch} />;
  // What is left from an earlier visit would put the divider, and the first view, in the wrong place.
  if (!data || !isFetchedAfterMount) return <Loading />;
  return (
    <section className={styles.chat} aria-label="Session" data-session={id} data-state={data.session.state}>
      <SessionHeader session={data.session} />
      <ShareBars session={id} />
      <Problem problem={error} retry={refetch} />
      <Transcript transcript={data} />
      <Composer session={data.session} />
    </section>
  );
}
