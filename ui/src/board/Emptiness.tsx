import { Archive, CircleCheck, CircleDashed, Hash, Pause, Plug } from "lucide-react";
import type { Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { Empty } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { setUp, showCoverage } from "../shell/place";
import { setPaused, toneOf } from "../shell/polling";

/** An empty Board says "Nothing needs you" only where that is known. */
export function Emptiness({ overview }: { overview: Overview }) {
  const now = useNow();
  const { state, last_poll_at } = overview;
  if (overview.sample) return <Empty icon={CircleCheck} title="You have cleared the sample" />;
  if (overview.importing) {
    return <Empty icon={CircleDashed} title="Still importing" text="The Ledger has what is read so far." />;
  }
  if (state === "not_connected") {
    const archived = overview.item_count > 0;
    return (
      <Empty
        icon={archived ? Archive : Plug}
        title={archived ? "Nothing stored needs you" : "Slack is not connected"}
        text="Connect Slack to see new messages as they come."
      >
        <Button look="primary" onClick={() => setUp("connect")}>
          Connect Slack
        </Button>
      </Empty>
    );
  }
  if (state === "no_channels") {
    return (
      <Empty icon={Hash} title="No channel is watched" text="Nothing is read until you choose some.">
        <Button look="primary" onClick={() => setUp("channels")}>
          Choose channels
        </Button>
      </Empty>
    );
  }
  if (state === "paused") {
    return (
      <Empty icon={Pause} title="Polling is paused" text="New messages may be waiting in Slack.">
        <Button onClick={() => setPaused(false)}>Resume</Button>
      </Empty>
    );
  }
  const troubled = toneOf(overview) === "problem";
  if (overview.complete && last_poll_at && !troubled) {
    const unsearched = overview.connections.some(({ mentions_problem }) => mentions_problem);
    return (
      <Empty
        icon={CircleCheck}
        title={`Nothing needs you · checked ${moment(last_poll_at, now)}`}
        text={
          unsearched
            ? "That is in your watched channels. The search for mentions elsewhere failed."
            : undefined
        }
      >
        {unsearched && <Button onClick={showCoverage}>See coverage</Button>}
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleDashed}
      title={troubled ? "Messages may be waiting in Slack" : "Still reading your channels"}
      text={
        troubled && state !== "rate_limited"
          ? "The Board is not up to date until the problem above is mended."
          : "Rows appear here as messages are read and sorted."
      }
    >
      <Button onClick={showCoverage}>See coverage</Button>
    </Empty>
  );
}
