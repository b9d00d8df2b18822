import { useId, useState } from "react";
import type { CardQuestion } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Input } from "../../parts/inputs";
import { isComposing } from "../../parts/isComposing";
import styles from "./cards.module.css";
import { Deny } from "./Deny";
import type { Answering } from "./useAnswering";

type Reply = { chosen: string[]; typed: string };
const BLANK: Reply = { chosen: [], typed: "" };

/** Without `answering` it is closed. */
export function Questions({ questions, answering }: { questions: CardQuestion[]; answering?: Answering }) {
  const [replies, setReplies] = useState(() => questions.map(() => BLANK));
  if (!answering) {
    return (
      <p className={styles.asked} dir="auto">
        {questions.map(({ text }) => text).join("\n")}
      </p>
    );
  }
  const answers = replies.map(({ chosen, typed }) => [...chosen, typed.trim()].filter(Boolean));
  const isWhole = answers.every((words) => words.length > 0);
  const answer = { type: "choose", answers } as const;
  return (
    <>
      {questions.map((question, index) => (
        <Question
          // biome-ignore lint/suspicious/noArrayIndexKey: a question has no identity but its place
          key={index}
          question={question}
          reply={replies[index] ?? BLANK}
          onChange={(reply) => setReplies(replies.with(index, reply))}
          onEnter={() => isWhole && answering.give(answer)}
        />
      ))}
      <footer>
        <Button look="primary" disabled={!isWhole} {...answering.giving(answer)}>
          Send answer
        </Button>
        <Deny answering={answering} />
      </footer>
    </>
  );
}

type Props = { question: CardQuestion; reply: Reply; onChange: (reply: Reply) => void; onEnter: () => void };

function Question({
  question: { text, choices, takes_several },
  reply: { chosen, typed },
  onChange,
  onEnter,
}: Props) {
  const id = useId();
  function choose(label: string, on: boolean) {
    if (!takes_several) return onChange({ chosen: [label], typed: "" });
    onChange({ chosen: on ? [...chosen, label] : chosen.filter((other) => other !== label), typed });
  }
  return (
    <fieldset className={styles.question}>
      <legend dir="auto">{text}</legend>
      {choices.map(({ label, description }, index) => (
        <label key={label}>
          <input
            type={takes_several ? "checkbox" : "radio"}
            name={id}
            aria-label={label}
            aria-describedby={`${id}-${index}`}
            checked={chosen.includes(label)}
            onChange={(event) => choose(label, event.target.checked)}
          />
          <span dir="auto">
            {label} <small id={`${id}-${index}`}>{description}</small>
          </span>
        </label>
      ))}
      <Input
        aria-label="Your own words"
        placeholder={
          choices.length === 0
            ? "Your answer"
            : takes_several
              ? "And in your own words"
              : "Or in your own words"
        }
        dir="auto"
        value={typed}
        onChange={(event) => onChange({ chosen: takes_several ? chosen : [], typed: event.target.value })}
        onKeyDown={(event) => event.key === "Enter" && !event.repeat && !isComposing(event) && onEnter()}
      />
    </fieldset>
  );
}
