import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../../api/client";
import type { Session } from "../../api/generated";
import { overviewQuery } from "../../api/queries";
import { Labelled, LabelledSelect } from "../../parts/Labelled";
import { Caution } from "../../parts/notes";
import { titleOf } from "../../shell/workspaces";
import { Granting } from "../Granting";
import styles from "../grants.module.css";
import { useTerms } from "../terms";
import { useAccess } from "./useAccess";

const spans = { 1: "1 hour", 8: "8 hours", 24: "1 day", 168: "7 days" };
const ELSEWHERE = "elsewhere";

export function ShareDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const { fields: where, target } = usePlace(session);
  const { fields: who, choice: access, warning } = useAccess();
  const { fields: bounds, fromNow } = useTerms(spans, 8);
  const run =
    target &&
    access &&
    fromNow &&
    (() =>
      call("share_session", {
        ...target,
        session: { type: "join", id: session.id },
        access,
        terms: fromNow(),
      }));
  return (
    <Granting title="Share to Slack" verb="Share" run={run} onClose={onClose}>
      <div className={styles.fields}>{where}</div>
      {who}
      <div className={styles.fields}>{bounds}</div>
      <Caution>
        Slack Radar will post there under your name, without a click each time. Everyone there will see the
        agent’s words and commands. {warning && <strong>{warning}</strong>}
      </Caution>
    </Granting>
  );
}

function usePlace({ fixes }: Session) {
  const connections = useQuery(overviewQuery).data?.connections ?? [];
  const withToken = connections.filter(({ source }) => source === "token");
  const [chosen, setChosen] = useState(fixes[0]?.key ?? ELSEWHERE);
  const [typed, setTyped] = useState("");
  const [workspace, setWorkspace] = useState(withToken[0]?.name ?? "");
  const place = chosen === ELSEWHERE ? typed.trim() : chosen;
  // A link or a key tells its workspace, and a name does not.
  const needsWorkspace = connections.length > 1 && withToken.length > 0 && /^[^:]+$/.test(place);
  const threads = fixes.map(({ key, number, channel_label }) => [
    key,
    `${fixes.length > 1 ? `Report ${number}` : "The report"}’s thread in ${channel_label}`,
  ]);

  const fields = (
    <>
      {fixes.length > 0 && (
        <LabelledSelect
          label="Where"
          value={chosen}
          options={{ ...Object.fromEntries(threads), [ELSEWHERE]: "Somewhere else" }}
          onChange={setChosen}
        />
      )}
      {chosen === ELSEWHERE && (
        <Labelled
          label="Place"
          placeholder="#channel, @person or a thread’s link"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      {needsWorkspace && (
        <LabelledSelect
          label="Workspace"
          value={workspace}
          options={Object.fromEntries(withToken.map((connection) => [connection.name, titleOf(connection)]))}
          onChange={setWorkspace}
        />
      )}
    </>
  );
  return { fields, target: place !== "" && { place, ...(needsWorkspace && { workspace }) } };
}
