import { useState } from "react";
import { call } from "../api/client";
import { onDesktop } from "../api/desktop";
import type { ExportFormat, Overview, Saved, Setting } from "../api/generated";
import { useChange } from "../api/queries";
import { named } from "../api/settings";
import { Button } from "../parts/Button";
import { Select } from "../parts/inputs";
import { saveAs } from "../parts/saveAs";
import { count } from "../parts/words";
import { Field, useSetting } from "./fields";
import { ages, ConfirmRetention, Purge } from "./Purge";
import styles from "./Settings.module.css";

const formats: Record<ExportFormat, string> = { csv: "CSV", jsonl: "JSON Lines" };

export function YourData({ settings, overview }: { settings: Setting[]; overview: Overview }) {
  const [purging, setPurging] = useState(false);
  const retention = named(settings, "retention_days");
  return (
    <>
      <h2 className={styles.section}>Your data</h2>
      {onDesktop() && <Copies />}
      {retention && <Retention setting={retention} />}
      <Field label="Purge" help="Deletes items by channel or by age, after a preview. Slack keeps its own.">
        <Button onClick={() => setPurging(true)}>Purge…</Button>
        {purging && <Purge overview={overview} onClose={() => setPurging(false)} />}
      </Field>
    </>
  );
}

function Copies() {
  const [format, setFormat] = useState<ExportFormat>("csv");
  const exporting = useChange(() =>
    saveAs(format, (path) => call("export", { path, format, overwrite: true })),
  );
  const backup = useChange(() => saveAs("db", (path) => call("backup", { path, overwrite: true })));
  const bundle = useChange(() => saveAs("json", (path) => call("support_bundle", { path, overwrite: true })));
  return (
    <>
      <Field
        label="Export"
        help={<Outcome saved={exporting.data} otherwise="Every item, for a spreadsheet or a script." />}
        problem={exporting.error}
      >
        <Select aria-label="Export format" value={format} options={formats} onChange={setFormat} />
        <Button busy={exporting.isPending} onClick={() => exporting.mutate()}>
          Export…
        </Button>
      </Field>
      <Field
        label="Backup"
        help={
          <Outcome saved={backup.data} otherwise="A copy of the whole Ledger, without settings or tokens." />
        }
        problem={backup.error}
      >
        <Button busy={backup.isPending} onClick={() => backup.mutate()}>
          Back up…
        </Button>
      </Field>
      <Field
        label="Support bundle"
        help={
          <span role="status">
            {bundle.data
              ? `Saved to ${bundle.data.path}`
              : "For a bug report. It has no message text, secret or name."}
          </span>
        }
        problem={bundle.error}
      >
        <Button busy={bundle.isPending} onClick={() => bundle.mutate()}>
          Save a bundle…
        </Button>
      </Field>
    </>
  );
}

function Outcome({ saved, otherwise }: { saved: Saved | undefined; otherwise: string }) {
  return (
    <span role="status">{saved ? `Saved ${count(saved.items, "item")} to ${saved.path}` : otherwise}</span>
  );
}

function Retention({ setting }: { setting: Setting }) {
  const { value, save, outcome } = useSetting(setting);
  const [shorter, setShorter] = useState<number>();
  const kept = (days: string) => Number(days) || Number.POSITIVE_INFINITY;
  const periods = Object.entries({ [value]: count(Number(value), "day"), ...ages });
  return (
    <Field
      label="Keep closed items"
      help="Counted from their last message. Open items always stay."
      {...outcome}
    >
      <Select<string>
        aria-label="Keep closed items"
        value={value}
        options={{ ...Object.fromEntries(periods.map(([days, age]) => [days, `For ${age}`])), 0: "For good" }}
        onChange={(days) => (kept(days) < kept(value) ? setShorter(Number(days)) : save(days))}
      />
      {shorter && <ConfirmRetention days={shorter} onClose={() => setShorter(undefined)} />}
    </Field>
  );
}
