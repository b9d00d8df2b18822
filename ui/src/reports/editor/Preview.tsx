import { RefreshCw } from "lucide-react";
import { memo, useState } from "react";
import type { Judged, WatchPreview } from "../../api/generated";
import { Button } from "../../parts/Button";
import { figure } from "../../parts/locale";
import { Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { moment, useNow } from "../../parts/time";
import { count } from "../../parts/words";
import { openItem } from "../../shell/place";
import { Remarks } from "../Remarks";
import shared from "../Reports.module.css";
import { Scroller } from "../Scroller";
import { ModelInputDialog } from "./ModelInputDialog";
import styles from "./Preview.module.css";
import { usePreview } from "./usePreview";

const AT_ONCE = 30;
const MOST_CHARS = 400;

export function Preview({ text }: { text: string }) {
  const { preview, problem, isBehind, refresh } = usePreview(text);
  const [showsInput, setShowsInput] = useState(false);
  return (
    <Scroller label="Preview" className={styles.preview}>
      <div>
        <div className={shared.bar}>
          <h2>Preview</h2>
          <Button small onClick={() => setShowsInput(true)}>
            Show model input
          </Button>
          <Button small look="quiet" icon={RefreshCw} aria-label="Refresh the preview" onClick={refresh} />
        </div>
        <p className={page.meta}>Neither stores anything, or calls a model.</p>
      </div>
      <Problem problem={problem} />
      {!preview && !problem && <Loading />}
      {preview && (
        <div className={page.stack} aria-busy={isBehind}>
          {problem && <p className={page.meta}>This is the last preview that worked.</p>}
          <Found preview={preview} />
        </div>
      )}
      {showsInput && <ModelInputDialog text={text} onClose={() => setShowsInput(false)} />}
    </Scroller>
  );
}

/** Not drawn again with each key. */
const Found = memo(({ preview }: { preview: WatchPreview }) => {
  const { scanned, hit_count, ignored_count, unsure_count, has_more } = preview;
  const [side, setSide] = useState<"Hits" | "Ignored">("Hits");
  const [most, setMost] = useState(AT_ONCE);
  const [messages, total] = side === "Hits" ? [preview.anchors, hit_count] : [preview.ignored, ignored_count];
  return (
    <>
      <p role="status" aria-label="Preview counts">
        <strong>{count(hit_count, "hit")}</strong> in {has_more && "the newest "}
        {count(scanned, "message")} · {figure(ignored_count)} ignored
        {unsure_count > 0 && ` · ${figure(unsure_count)} unsure, for a model to decide in a run`}
      </p>
      <Remarks {...preview} />
      <div className={page.inline}>
        {(["Hits", "Ignored"] as const).map((name) => (
          <Button key={name} small aria-pressed={name === side} onClick={() => setSide(name)}>
            {name}
          </Button>
        ))}
        {messages.length < total && (
          <span className={page.meta}>
            {figure(messages.length)} recent ones of {figure(total)}
          </span>
        )}
      </div>
      {messages.length === 0 && (
        <p className={page.muted}>
          {scanned === 0
            ? "No message was read."
            : side === "Hits"
              ? "Nothing matches."
              : "Nothing is ignored."}
        </p>
      )}
      <ul className={styles.messages} aria-label={side}>
        {messages
          .slice(-most)
          .toReversed()
          .map((message) => (
            <Message key={`${message.channel} ${message.ts}`} message={message} />
          ))}
      </ul>
      {most < messages.length && (
        <Button small onClick={() => setMost(most + AT_ONCE)}>
          Show older
        </Button>
      )}
    </>
  );
});

function Message({ message }: { message: Judged }) {
  const now = useNow();
  return (
    <li>
      <button type="button" onClick={() => openItem(message.key)}>
        <span className={page.meta}>
          <bdi>{message.user_name}</bdi> · <bdi>{message.channel_label}</bdi> ·{" "}
          {moment(message.posted_at, now)}
        </span>{" "}
        <span className={styles.text} dir="auto">
          {message.plain_text.slice(0, MOST_CHARS)}
        </span>{" "}
        <span className={styles.reason} data-outcome={message.outcome}>
          {message.reason}
        </span>
      </button>
    </li>
  );
}
