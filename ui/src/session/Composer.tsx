import { useRef } from "react";
import { call } from "../api/client";
import type { Session } from "../api/generated";
import { useChange } from "../api/queries";
import { useCommands } from "../commands/registry";
import reply from "../item/ReplyBox.module.css";
import { Button } from "../parts/Button";
import { Caution, Problem } from "../parts/notes";
import { createStore } from "../parts/store";
import { toastProblem } from "../parts/toast";
import { useMounted } from "../parts/useMounted";
import styles from "./Sessions.module.css";
import { Tuning } from "./Tuning";
import { FULL_ACCESS_RISK, isActive } from "./words";

/** What is typed in each chat, while the window is open. */
export const unsent = createStore<Record<number, string>>({});

export function Composer({ session }: { session: Session }) {
  const { id } = session;
  const box = useRef<HTMLTextAreaElement>(null);
  const mounted = useMounted();
  const text = unsent.useValue()[id] ?? "";
  const type = (typed: string) => unsent.set({ ...unsent.get(), [id]: typed });
  const tell = useChange(async (sent: string) => {
    await call("tell_session", { id, text: sent.trim() });
    // What was typed in the meantime stays.
    const now = unsent.get()[id] ?? "";
    if (now.startsWith(sent)) type(now.slice(sent.length).trimStart());
  });

  // Two presses can come before `isPending` is drawn.
  const underWay = useRef(false);
  function send() {
    if (underWay.current || text.trim() === "") return;
    underWay.current = true;
    tell
      .mutateAsync(text)
      .catch((problem) => mounted.current || toastProblem(problem))
      .finally(() => {
        underWay.current = false;
      });
  }
  useCommands({
    send: () => document.activeElement === box.current && send(),
    reply: () => box.current?.focus(),
  });

  return (
    <section className={reply.reply} aria-label="Composer">
      <Problem problem={tell.error} />
      {session.mode === "full" && <Caution>{FULL_ACCESS_RISK}</Caution>}
      <fieldset className={reply.box}>
        <textarea
          ref={box}
          aria-label="Message to the agent"
          dir="auto"
          placeholder={
            isActive(session)
              ? "Write to the agent. It reads this after its current turn…"
              : "Write to the agent, and it goes on…"
          }
          rows={Math.min(8, text.split("\n").length + Math.floor(text.length / 90))}
          value={text}
          onChange={(event) => type(event.target.value)}
        />
        <div className={styles.controls}>
          <Tuning session={session} />
          <Button
            small
            look="primary"
            command="send"
            aria-label="Send to the agent"
            disabled={text.trim() === "" && !tell.isPending}
            busy={tell.isPending}
            onClick={send}
          >
            Send
          </Button>
        </div>
      </fieldset>
    </section>
  );
}
