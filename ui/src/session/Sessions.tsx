import { useQuery } from "@tanstack/react-query";
import { SquareTerminal } from "lucide-react";
import { useEffect } from "react";
import { Button } from "../parts/Button";
import { Empty, Failed, Loading } from "../parts/notes";
import { move, place, showSessionSettings } from "../shell/place";
import { sessionsQuery } from "./queries";
import { SessionChat } from "./SessionChat";
import { SessionList } from "./SessionList";
import styles from "./Sessions.module.css";

export function Sessions() {
  const { data: sessions, error, refetch, isFetching } = useQuery(sessionsQuery);
  const { session: open } = place.useValue();
  const first =
    sessions?.find(({ card }) => card !== null) ??
    sessions?.find(({ is_dismissed }) => !is_dismissed) ??
    sessions?.[0];
  // Chosen once, so that the chat stays when the list's order changes.
  useEffect(() => {
    if (open === undefined && first && !isFetching) move({ session: first.id });
  }, [open, first, isFetching]);

  if (!sessions) return error ? <Failed problem={error} retry={refetch} /> : <Loading />;
  if (!first && open === undefined) {
    return (
      <Empty
        icon={SquareTerminal}
        title="No session yet"
        text="Dispatch fix on a hand-off, or Start in an item’s detail, has an agent work on it here."
      >
        <Button onClick={showSessionSettings}>Settings of sessions</Button>
      </Empty>
    );
  }
  return (
    <div className={styles.split}>
      <SessionList sessions={sessions} open={open} />
      {open !== undefined && <SessionChat key={open} id={open} />}
    </div>
  );
}
