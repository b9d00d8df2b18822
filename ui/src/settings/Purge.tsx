import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import type { Overview, PurgedChannel, PurgeReport, PurgeRequest, Time } from "../api/generated";
import { Confirm } from "../parts/Confirm";
import { Checkbox, Select } from "../parts/inputs";
import { figure } from "../parts/locale";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { DAY } from "../parts/time";
import { toast } from "../parts/toast";
import { count } from "../parts/words";
import { channelOptions, useWorkspaceName } from "../shell/workspaces";
import styles from "./Settings.module.css";

const LISTED_CHANNELS = 5;

export const ages: Record<string, string> = {
  7: "7 days",
  30: "30 days",
  90: "90 days",
  180: "180 days",
  365: "1 year",
  730: "2 years",
};

type Selection = Omit<PurgeRequest, "confirm">;

/** Ages count from when the dialog opened, so that what goes is what the preview showed. */
function useDaysAgo(): (days: number) => Time {
  const [opened] = useState(Date.now);
  return (days) => new Date(opened - days * DAY).toISOString();
}

function usePreview(selection: Selection) {
  return useQuery({
    queryKey: ["purge", selection],
    queryFn: () => call("purge", { ...selection, confirm: false }),
    enabled: selection.channel.length > 0 || selection.before !== undefined,
    gcTime: 0,
  });
}

export function Purge({ overview, onClose }: { overview: Overview; onClose: () => void }) {
  const daysAgo = useDaysAgo();
  const [channel, setChannel] = useState("");
  const [days, setDays] = useState(0);
  const [includeOpen, setIncludeOpen] = useState(false);
  const selection: Selection = {
    channel: channel ? [channel] : [],
    before: days ? daysAgo(days) : undefined,
    include_open: days > 0 && includeOpen,
  };
  const preview = usePreview(selection);
  const going = preview.isSuccess ? preview.data.items : 0;

  async function purge() {
    const { items, problem } = await call("purge", { ...selection, confirm: true });
    const text = `Deleted ${count(items, "item")}`;
    toast.set(problem ? { text: `${text}. ${problem.message} ${problem.hint}`, failed: true } : { text });
  }

  const older = Object.entries(ages).map(([days, age]) => [days, `Silent for over ${age}`]);
  return (
    <Confirm
      title="Purge items"
      verb={going > 0 ? `Delete ${count(going, "item")}` : "Delete"}
      run={going > 0 ? purge : undefined}
      onClose={onClose}
    >
      <div className={styles.pair}>
        <Select<string>
          aria-label="Channel to purge"
          value={channel}
          options={{ "": "Any channel", ...channelOptions(overview) }}
          onChange={setChannel}
        />
        <Select<string>
          aria-label="Age to purge"
          value={String(days)}
          options={{ 0: "Any age", ...Object.fromEntries(older) }}
          onChange={(days) => setDays(Number(days))}
        />
      </div>
      {days > 0 && (
        <Checkbox checked={includeOpen} onChange={(event) => setIncludeOpen(event.target.checked)}>
          Also open items, and those with a draft
        </Checkbox>
      )}
      {preview.isEnabled ? (
        <Preview preview={preview} />
      ) : (
        <p className={page.muted}>Choose a channel, an age or both, to see what would go.</p>
      )}
    </Confirm>
  );
}

export function ConfirmRetention({ days, onClose }: { days: number; onClose: () => void }) {
  const preview = usePreview({ channel: [], before: useDaysAgo()(days), include_open: false });
  const save = () => call("change_settings", { values: { retention_days: String(days) } });
  return (
    <Confirm
      title={`Keep closed items for ${ages[days]}?`}
      verb="Delete older ones from now on"
      run={preview.isSuccess ? save : undefined}
      onClose={onClose}
    >
      <Preview preview={preview} />
    </Confirm>
  );
}

function Preview({ preview: { data, error, refetch } }: { preview: UseQueryResult<PurgeReport> }) {
  if (error) return <Problem problem={error} retry={refetch} />;
  if (!data) return <p className={page.muted}>Counting…</p>;
  const { items, open, drafts, channels, kept_open, kept_sending, copies } = data;
  const notes = [
    open > 0 && `Still open among them: ${figure(open)}.`,
    drafts > 0 && `Holding a draft: ${figure(drafts)}.`,
    kept_open > 0 && `Kept, as open or holding a draft: ${figure(kept_open)}.`,
    kept_sending > 0 && `Kept until a reply is known to be sent: ${figure(kept_sending)}.`,
    copies.length > 0 &&
      `Copies of earlier Ledgers keep their text until you delete them: ${copies.join(", ")}.`,
  ];
  return (
    <div className={page.stack} role="status" aria-label="Preview">
      <p>
        <strong>
          {items > 0 ? `${count(items, "item")} would go, with no Undo.` : "No item would go now."}
        </strong>{" "}
        {notes.filter(Boolean).join(" ")}
      </p>
      {channels.length > 0 && (
        <ul className={styles.purged}>
          {channels.slice(0, LISTED_CHANNELS).map((channel) => (
            <Purged key={channel.channel} channel={channel} />
          ))}
          {channels.length > LISTED_CHANNELS && (
            <li>and {count(channels.length - LISTED_CHANNELS, "other channel")}</li>
          )}
        </ul>
      )}
    </div>
  );
}

function Purged({ channel: { label, workspace, items } }: { channel: PurgedChannel }) {
  return (
    <li>
      <bdi>{[label, useWorkspaceName(workspace)].filter(Boolean).join(" · ")}</bdi>
      <span>{figure(items)}</span>
    </li>
  );
}
