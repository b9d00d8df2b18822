import { useState } from "react";
import type { Level, Network, Risk, ToolCall } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Checkbox } from "../../parts/inputs";
import { Diffs } from "../Diffs";
import transcript from "../Transcript.module.css";
import { Verbatim } from "../Verbatim";
import styles from "./cards.module.css";
import { Deny } from "./Deny";
import type { Answering } from "./useAnswering";

const levels: Record<Level, string> = {
  green: "Green · reads in the worktree",
  yellow: "Yellow · writes in the worktree",
  red: "Red · high risk",
};

const networks: Record<Network, string | undefined> = {
  never: undefined,
  known: "It reaches known hosts",
  any: "It reaches the network",
};

/** Without `answering` it is closed. */
export function Permission({ call, risk, answering }: { call: ToolCall; risk: Risk; answering?: Answering }) {
  const [remember, setRemember] = useState(false);
  const { level, network, hosts, reason, is_unknown } = risk;
  return (
    <>
      <strong>
        <Verbatim text={call.name} />
      </strong>
      {call.subject && call.diffs[0]?.path !== call.subject && (
        <pre className={transcript.code} data-subject>
          <Verbatim text={call.subject} />
        </pre>
      )}
      <Diffs diffs={call.diffs} brief={!answering} />
      <p className={styles.risk}>
        <span data-level={level}>
          {level === "red" && is_unknown ? "Red · not understood" : levels[level]}
        </span>{" "}
        <bdi>{reason}</bdi>
      </p>
      {(networks[network] || hosts.length > 0) && (
        <p className={styles.risk}>
          {networks[network] ?? networks.any}
          {hosts.length > 0 ? ": " : "."}
          {hosts.length > 0 && (
            <code>
              <Verbatim text={hosts.join(", ")} />
            </code>
          )}
        </p>
      )}
      {answering && hosts.length > 0 && (
        <Checkbox checked={remember} onChange={(event) => setRemember(event.target.checked)}>
          Remember {hosts.length > 1 ? "these hosts" : "this host"} for the session
        </Checkbox>
      )}
      {answering && (
        <footer>
          <Button
            look="primary"
            {...answering.giving({ type: "allow", remember_hosts: remember, mode: null })}
          >
            Allow
          </Button>
          <Deny answering={answering} />
        </footer>
      )}
    </>
  );
}
