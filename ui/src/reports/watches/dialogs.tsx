// What is asked before something is done to a watch.

import { type ReactNode, useState } from "react";
import { call } from "../../api/client";
import type { Dates, Workdays } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Confirm } from "../../parts/Confirm";
import { Dialog } from "../../parts/Dialog";
import { Labelled, LabelledSelect } from "../../parts/Labelled";
import page from "../../parts/page.module.css";
import { toast } from "../../parts/toast";
import { count } from "../../parts/words";
import { edits, runs } from "../state";
import { start } from "./running";

type Props = { name: string; onClose: () => void };

const DATE_HELP = "Such as 2026-12-14, yesterday or monday.";
const periods: Record<Workdays | "date" | "range", string> = {
  "current-workday": "The current workday",
  "previous-workday": "The previous workday",
  "previous-5-workdays": "The last five workdays",
  date: "One day",
  range: "From one day to another",
};

export function RerunDialog({ name, onClose }: Props) {
  const [period, setPeriod] = useState("previous-workday");
  const [first, setFirst] = useState("");
  const [last, setLast] = useState("");
  function dates(): Dates {
    if (period === "date") return { date: first };
    if (period === "range") return { start_date: first, end_date: last.trim() || undefined };
    return { window: period as Workdays };
  }
  return (
    <Ask
      title="Rerun a period"
      verb="Rerun"
      run={() => start("run_watch", name, { dates: dates() })}
      onClose={onClose}
    >
      <LabelledSelect
        label="Period"
        help="In your time zone. The next run still goes on from where the last one ended."
        data-autofocus
        value={period}
        options={periods}
        onChange={setPeriod}
      />
      {(period === "date" || period === "range") && (
        <Labelled
          label={period === "date" ? "Day" : "First day"}
          help={DATE_HELP}
          required
          value={first}
          onChange={(event) => setFirst(event.target.value)}
        />
      )}
      {period === "range" && (
        <Labelled
          label="Last day"
          placeholder="today"
          value={last}
          onChange={(event) => setLast(event.target.value)}
        />
      )}
    </Ask>
  );
}

export function RollUpDialog({ name, onClose }: Props) {
  const [days, setDays] = useState("");
  const run = () => start("roll_up", name, { days: days ? Number(days) : undefined });
  return (
    <Ask title="Roll up" verb="Roll up" run={run} onClose={onClose}>
      <Labelled
        label="Days"
        help="Sums up the stored reports of so many days, up to today. If empty, 7 or what the watch sets."
        type="number"
        min={1}
        max={3650}
        data-autofocus
        value={days}
        onChange={(event) => setDays(event.target.value)}
      />
    </Ask>
  );
}

type AskProps = { title: string; verb: string; run: () => void; onClose: () => void; children: ReactNode };

/** It closes at once, as the watch shows the progress. */
function Ask({ title, verb, run, onClose, children }: AskProps) {
  return (
    <Dialog title={title} width={440} onClose={onClose}>
      <form
        className={page.stack}
        onSubmit={(event) => {
          event.preventDefault();
          run();
          onClose();
        }}
      >
        {children}
        <div className={page.inline}>
          <Button look="primary" type="submit">
            {verb}
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </form>
    </Dialog>
  );
}

export function CompactDialog({ name, onClose }: Props) {
  const [keep, setKeep] = useState("10");
  async function compact() {
    const { reports_dropped } = await call("compact_watch", { source: { name }, keep: Number(keep) });
    toast.set({ text: `Dropped the text of ${count(reports_dropped, "report")}` });
  }
  return (
    <Confirm
      title={`Compact ${name}`}
      verb="Compact"
      run={/^\d{1,9}$/.test(keep) ? compact : undefined}
      onClose={onClose}
    >
      <p>This drops the text of older reports and keeps their memory. It has no Undo.</p>
      <Labelled
        label="Latest reports to keep"
        type="number"
        min={0}
        value={keep}
        onChange={(event) => setKeep(event.target.value)}
      />
    </Confirm>
  );
}

export function RemoveDialog({ name, onClose }: Props) {
  async function remove() {
    await call("remove_watch", { source: { name } });
    edits.put(name, undefined);
    runs.put(name, undefined);
  }
  return (
    <Confirm title={`Remove ${name}`} verb="Remove" run={remove} onClose={onClose}>
      <p>
        This deletes the watch with all its reports and its memory, and has no Undo. Copies in a folder stay.
      </p>
    </Confirm>
  );
}
