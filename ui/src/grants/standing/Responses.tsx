import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../../api/client";
import type { ResponseState, StandingResponse } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Link } from "../../parts/Link";
import { Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { inFull, moment, useNow } from "../../parts/time";
import { follow } from "../../shell/place";
import team from "../../team/Team.module.css";
import styles from "./Standing.module.css";

const AT_FIRST = 5;
const MORE = 20;
const states: Record<ResponseState, string> = {
  waiting: "Waiting",
  writing: "Writing",
  silent: "Stayed silent",
  drafted: "Drafted",
  trial: "Would have sent",
  sent: "Sent",
  failed: "Failed",
};

export function Responses() {
  const {
    data = [],
    error,
    refetch,
  } = useQuery({
    queryKey: ["standing_responses"],
    queryFn: () => call("standing_responses", {}),
  });
  const [shown, setShown] = useState(AT_FIRST);
  if (error) return <Problem problem={error} retry={refetch} />;
  if (data.length === 0) return null;
  return (
    <>
      <h3 className={team.group}>Recent responses</h3>
      <ul className={styles.responses} aria-label="Recent responses">
        {data.slice(0, shown).map((response) => (
          <Line key={response.id} response={response} />
        ))}
      </ul>
      {data.length > shown && (
        <Button small className={team.more} onClick={() => setShown(shown + MORE)}>
          Show older responses
        </Button>
      )}
    </>
  );
}

function Line({ response }: { response: StandingResponse }) {
  const { key, state, at, asked, asked_by, channel_label, texts, reaction, reason, permalink } = response;
  const now = useNow();
  return (
    <li data-state={state}>
      <header>
        <button type="button" title="Open the item" onClick={() => follow({ type: "item", key })}>
          <bdi>{asked_by}</bdi> in <bdi>{channel_label}</bdi>: <bdi>{asked}</bdi>
        </button>
        <strong>{states[state]}</strong>
        <time className={page.meta} dateTime={at} title={inFull(at)}>
          {moment(at, now)}
        </time>
      </header>
      {texts.map((text, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a message has no identity but its place
        <blockquote key={index} dir="auto">
          {text}
        </blockquote>
      ))}
      {reaction && <blockquote>The reaction :{reaction}:</blockquote>}
      <p className={page.meta}>
        <bdi>{reason}</bdi> {permalink && <Link url={permalink}>Open in Slack</Link>}
      </p>
    </li>
  );
}
