import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../../api/client";
import type { ChannelId, Overview } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import team from "../../team/Team.module.css";
import { workspaceOf } from "../words";
import { ChannelRow } from "./ChannelRow";
import { Responses } from "./Responses";
import styles from "./Standing.module.css";

export function Standing({ overview }: { overview: Overview }) {
  const {
    data: channels,
    error,
    refetch,
  } = useQuery({
    queryKey: ["standing_replies"],
    queryFn: () => call("standing_replies"),
  });
  const [all, setAll] = useState(false);
  // A row that is turned off stays, or the focus would go with it.
  const [touched, setTouched] = useState<ChannelId[]>([]);
  if (channels?.length === 0) return null;
  const inUse = channels?.filter(({ mode, channel }) => mode !== "off" || touched.includes(channel)) ?? [];
  const shown = (all && channels) || inUse;
  function toggle() {
    setAll(!all);
    setTouched([]);
  }

  return (
    <section aria-label="Standing replies">
      <header className={team.heading}>
        <h2>Standing replies</h2>
        {channels?.some(({ mode }) => mode === "off") && (
          <Button small aria-expanded={all} onClick={toggle}>
            {all ? "Hide those that are off" : "Show all channels"}
          </Button>
        )}
      </header>
      <Problem problem={error} retry={refetch} />
      {channels && shown.length === 0 && (
        <p className={page.muted}>
          Off everywhere. The crew can draft or send answers in the channels that you choose.
        </p>
      )}
      {shown.length > 0 && (
        <ul className={styles.channels} aria-label="Standing replies by channel">
          {shown.map((standing) => (
            <ChannelRow
              key={`${standing.workspace} ${standing.channel}`}
              standing={standing}
              name={[standing.channel_label, workspaceOf(standing, overview)].filter(Boolean).join(" · ")}
              onTouch={() => setTouched([...touched, standing.channel])}
            />
          ))}
        </ul>
      )}
      <Responses />
    </section>
  );
}
