import { ListChecks, MessageCircleQuestionMark, ShieldQuestionMark } from "lucide-react";
import type { Card as CardData, CardState } from "../../api/generated";
import { Problem } from "../../parts/notes";
import styles from "./cards.module.css";
import { Permission } from "./Permission";
import { Plan } from "./Plan";
import { Questions } from "./Questions";
import { useAnswering } from "./useAnswering";

const kinds = {
  permission: { name: "Permission", icon: ShieldQuestionMark, allowed: "Allowed" },
  questions: { name: "Question", icon: MessageCircleQuestionMark, allowed: "Answered" },
  plan: { name: "Plan", icon: ListChecks, allowed: "Approved" },
};

const endings: Record<Exclude<CardState, "allowed">, string> = {
  open: "Waits for you",
  denied: "Denied",
  expired: "Denied: no answer in two hours",
  cancelled: "Cancelled: the session ended first",
};

/** The card itself takes the focus, and never one of its buttons. */
export function Card({
  id,
  card: { asks, state, outcome },
  arrangement,
}: {
  id: number;
  card: CardData;
  arrangement: string;
}) {
  const { name, icon: Icon, allowed } = kinds[asks.type];
  const isOpen = state === "open";
  const answers = useAnswering(id, isOpen, arrangement);
  const answering = isOpen ? answers : undefined;
  return (
    <section
      className={styles.card}
      aria-label={name}
      tabIndex={-1}
      data-card={id}
      data-state={state}
      data-armed={answers.isArmed || undefined}
    >
      <header>
        <Icon aria-hidden />
        <h2>{name}</h2>
        <span role="status">{state === "allowed" ? allowed : endings[state]}</span>
      </header>
      {asks.type === "permission" && <Permission call={asks.call} risk={asks.risk} answering={answering} />}
      {asks.type === "questions" && <Questions questions={asks.questions} answering={answering} />}
      {asks.type === "plan" && <Plan text={asks.text} answering={answering} />}
      {outcome && (
        <p className={styles.outcome} dir="auto">
          {outcome}
        </p>
      )}
      {isOpen && <Problem problem={answers.problem} />}
    </section>
  );
}
