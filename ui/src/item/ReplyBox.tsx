import { Copy, CornerDownRight, ExternalLink, TextQuote } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { call } from "../api/client";
import type { Detail, Post, RadarError, Sent, SlackTs } from "../api/generated";
import { useChange } from "../api/queries";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { copy } from "../parts/copy";
import { Link, openOutside } from "../parts/Link";
import { figure } from "../parts/locale";
import { Hint, Problem } from "../parts/notes";
import { moment, useNow } from "../parts/time";
import { toast } from "../parts/toast";
import { useMounted } from "../parts/useMounted";
import { count } from "../parts/words";
import { move, place, setUp } from "../shell/place";
import { useSetUpWorkspace, useWorkspaceName } from "../shell/workspaces";
import { DraftNotes } from "./DraftNotes";
import { flushDrafts } from "./drafts";
import styles from "./ReplyBox.module.css";
import { Snippets } from "./Snippets";
import { useDraft } from "./useDraft";

const MAX_CHARACTERS = 16_000;
const IN_ONE_MESSAGE = 4000;

type Props = { detail: Detail; seenUntil: SlackTs; onUnseen: (replies: Post[]) => void; onSent: () => void };

export function ReplyBox({ detail, seenUntil, onUnseen, onSent }: Props) {
  const { key, cannot_send, send_note, last_send, permalink } = detail;
  const workspace = useWorkspaceName(detail.workspace);
  const where = [detail.channel_label, workspace].filter(Boolean).join(" · ");
  const { connection } = useSetUpWorkspace();
  const box = useRef<HTMLTextAreaElement>(null);
  const mounted = useMounted();
  const [focused, setFocused] = useState(false);
  const [aimedAt, setAimedAt] = useState(false);

  const [picking, setPicking] = useState<{ at: number }>();

  const { focus } = place.useValue();
  useEffect(() => {
    if (focus !== "reply" || !box.current) return;
    box.current.focus();
    box.current.selectionStart = box.current.value.length;
    move({ focus: undefined });
  }, [focus]);

  const send = useChange(async ({ text, seenUntil }: { text: string; seenUntil: SlackTs }): Promise<Sent> => {
    // A save that landed after the send would bring the draft back.
    await flushDrafts();
    const sent = await call("send", { key, text, seen_until: seenUntil });
    if (sent.outcome === "sent") {
      draft.markSent(text);
      onSent();
    }
    onUnseen(sent.outcome === "sent" ? [] : sent.replies);
    return sent;
  });
  const draft = useDraft(detail, { inUse: focused || aimedAt, sending: send.isPending });
  const { text } = draft;
  const { length } = [...text];
  const spare = MAX_CHARACTERS - length;
  const unsettled = last_send?.state === "unknown" || last_send?.state === "sending";
  const sendable = !cannot_send && !unsettled && text.trim() !== "" && spare >= 0;

  // Two clicks can come before `isPending` is drawn.
  const underWay = useRef(false);
  function sendOnce() {
    if (underWay.current) return;
    underWay.current = true;
    send
      .mutateAsync({ text, seenUntil })
      .then(
        ({ outcome }) => (outcome === "sent" ? undefined : "Nothing was sent, as new replies came in."),
        (problem: RadarError) => problem.message,
      )
      .then((trouble) => {
        underWay.current = false;
        if (mounted.current) return;
        const text = `Your reply in ${detail.channel_label}: ${trouble ?? "sent."}`;
        toast.set({ text, failed: trouble !== undefined });
      });
  }

  const caret = () => (box.current && focused ? box.current.selectionEnd : text.length);
  function insert(words: string, at: number) {
    const start = text.slice(0, at).replace(/\S$/, "$& ") + words;
    flushSync(() => {
      // The dialog must be gone first, or it would take the focus back.
      setPicking(undefined);
      draft.type(start + text.slice(at).replace(/^\S/, " $&"));
    });
    box.current?.focus();
    box.current?.setSelectionRange(start.length, start.length);
  }
  const link = detail.earlier_answer?.permalink;
  const pick = () => setPicking({ at: caret() });
  useCommands({
    send: sendable && (() => document.activeElement === box.current && sendOnce()),
    earlier:
      !!link &&
      !send.isPending &&
      (() => (text.includes(link) ? box.current?.focus() : insert(link, caret()))),
    snippets: !send.isPending && pick,
  });

  return (
    <section className={styles.reply} aria-label="Your reply">
      {send.data?.outcome === "unseen_replies" ? (
        <p className={styles.notice} role="alert">
          <strong>Not sent yet.</strong> {count(send.data.replies.length, "new reply", "new replies")} came
          in. Read above, then send again if yours still fits.
        </p>
      ) : send.error && send.error.code !== "send_unknown" ? (
        <Problem problem={send.error} />
      ) : (
        !send.isPending && <LastSend detail={detail} />
      )}
      <Problem problem={draft.problem} retry={flushDrafts} />
      <DraftNotes detail={detail} draft={draft} />
      <fieldset
        className={styles.box}
        onFocus={() => setFocused(true)}
        onBlur={(event) => setFocused(event.currentTarget.contains(event.relatedTarget))}
      >
        <textarea
          ref={box}
          aria-label="Reply"
          dir="auto"
          placeholder={cannot_send ? "Draft a reply…" : "Reply in the thread, in Markdown if you like…"}
          rows={Math.min(8, Math.max(1, text.split("\n").length + Math.floor(text.length / 56)))}
          value={text}
          readOnly={send.isPending}
          onChange={(event) => draft.type(event.target.value)}
        />
        <footer onPointerEnter={() => setAimedAt(true)} onPointerLeave={() => setAimedAt(false)}>
          {spare < 0 ? (
            <p data-over>{count(-spare, "character")} too long</p>
          ) : cannot_send ? (
            <p>{text && draft.saved && "Draft saved"}</p>
          ) : (
            <p title={`${send_note ? "In" : "As you, in"} ${detail.user_name}’s thread in ${where}`}>
              <CornerDownRight aria-hidden />
              <span>
                <bdi>{detail.channel_label}</bdi> ·{" "}
                {workspace && (
                  <>
                    <bdi>{workspace}</bdi> ·{" "}
                  </>
                )}
                <bdi>{detail.user_name}</bdi>’s thread
              </span>
            </p>
          )}
          <Button
            small
            look="quiet"
            icon={TextQuote}
            aria-label="Snippets"
            command="snippets"
            busy={send.isPending}
            onClick={pick}
          />
          {cannot_send ? (
            <>
              <Button small icon={Copy} disabled={!text} onClick={() => copy(text)}>
                Copy
              </Button>
              {permalink && (
                <Button small icon={ExternalLink} onClick={() => openOutside(permalink)}>
                  Open in Slack
                </Button>
              )}
            </>
          ) : (
            <Button
              small
              look="primary"
              command="send"
              disabled={!sendable && !send.isPending}
              busy={send.isPending}
              onClick={(event) => event.detail <= 1 && sendOnce()}
              onKeyDown={(event) => event.repeat && event.preventDefault()}
            >
              {send.isPending ? "Sending…" : "Send to thread"}
            </Button>
          )}
        </footer>
      </fieldset>
      {length > IN_ONE_MESSAGE && spare >= 0 && !cannot_send && (
        <p className={styles.aside}>
          {figure(length)} of {figure(MAX_CHARACTERS)} characters. Over {figure(IN_ONE_MESSAGE)}, it goes out
          as several messages.
        </p>
      )}
      {picking && (
        <Snippets
          itemKey={key}
          draft={text}
          onPick={(words) => insert(words, picking.at)}
          onClose={() => setPicking(undefined)}
        />
      )}
      {send_note && !cannot_send && (
        <p className={styles.aside}>
          <Hint text={send_note} />
        </p>
      )}
      {cannot_send && (
        <p className={styles.aside}>
          {cannot_send.message}{" "}
          {cannot_send.code === "not_set_up" && !connection ? (
            <button type="button" onClick={() => setUp("connect")}>
              Connect Slack
            </button>
          ) : (
            <Hint text={cannot_send.hint} />
          )}
        </p>
      )}
    </section>
  );
}

function LastSend({ detail: { key, last_send } }: { detail: Detail }) {
  const now = useNow();
  const check = useChange(() => call("refresh_thread", { key }));
  if (!last_send) return null;
  const { state, at, permalink, problem } = last_send;
  if (state === "sent") {
    return (
      <p className={styles.aside} role="status">
        Sent {moment(at, now)}. {permalink && <Link url={permalink}>See it in Slack</Link>}
      </p>
    );
  }
  if (state === "failed") {
    const message = `Your reply was not sent. ${problem?.message ?? ""}`;
    return <Problem problem={{ code: "send_refused", message, hint: problem?.hint ?? "" }} />;
  }
  return (
    <>
      <div className={styles.notice} role="alert">
        <p>
          <strong>Slack has not confirmed your reply.</strong> It may be in the thread already, so it is not
          sent again until that is known.
        </p>
        <Button small busy={check.isPending} onClick={() => check.mutate()}>
          Check the thread
        </Button>
      </div>
      <Problem problem={check.error} />
    </>
  );
}
