import { useState } from "react";
import { call } from "../api/client";
import type { ConnectionStatus, Overview } from "../api/generated";
import { useChange, useChangeSettings } from "../api/queries";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { count } from "../parts/words";
import { setUp } from "../shell/place";
import { showSample } from "../shell/sample";
import { Field } from "./fields";

const NAMED_CHANNELS = 12;

/** Where messages come from: the three ways in. */
export function Sources({ overview }: { overview: Overview }) {
  const connection = overview.sample ? undefined : overview.connections[0];
  const watched = overview.coverage.filter((channel) => channel.watched).map(({ name }) => `#${name}`);
  const others =
    watched.length > NAMED_CHANNELS ? ` and ${count(watched.length - NAMED_CHANNELS, "other")}` : "";
  return (
    <>
      {connection ? (
        <>
          <Connection connection={connection} />
          <Field
            label="Channels"
            help={watched.slice(0, NAMED_CHANNELS).join(", ") + others || "None is watched yet."}
          >
            <Button onClick={() => setUp("channels")}>Choose channels</Button>
          </Field>
        </>
      ) : (
        <Field label="Connection" help="Read your channels with a token, or through your own MCP server.">
          <Button look="primary" onClick={() => setUp("connect")}>
            Connect Slack
          </Button>
        </Field>
      )}
      <Field label="Export" help="Add a Slack export to the Ledger. Nothing is added twice.">
        <Button onClick={() => setUp("import")}>Open an export</Button>
      </Field>
      {!overview.sample && (
        <Field label="Sample" help="An invented workspace, kept apart from your own messages.">
          <Button onClick={showSample}>Look at the sample</Button>
        </Field>
      )}
    </>
  );
}

function Connection({ connection }: { connection: ConnectionStatus }) {
  const check = useChange(() => call("check_connection"));
  const [leaving, setLeaving] = useState(false);
  const problem = check.error ?? connection.problem ?? check.data?.problem;
  const { workspace_name, user_name, user_id, source, missing_scopes } = connection;
  const facts = [
    `${workspace_name ?? "Slack"}${user_name ? ` as ${user_name}` : ""}, through ${source === "token" ? "a token" : "an MCP server"}.`,
    !user_id && "Mentions go unseen until your member id is set under Advanced.",
    missing_scopes.length > 0 && `The token lacks ${missing_scopes.join(", ")}.`,
  ];
  return (
    <Field
      label="Connection"
      problem={problem}
      help={
        <>
          {facts.filter(Boolean).join(" ")}{" "}
          <strong role="status">{check.isSuccess && !problem && "The connection works."}</strong>
        </>
      }
    >
      <Button aria-label="Check the connection" busy={check.isPending} onClick={() => check.mutate()}>
        Check
      </Button>
      <Button aria-label="Change the connection" onClick={() => setUp("connect")}>
        Change
      </Button>
      <Button onClick={() => setLeaving(true)}>Disconnect</Button>
      {leaving && <Disconnect onClose={() => setLeaving(false)} />}
    </Field>
  );
}

function Disconnect({ onClose }: { onClose: () => void }) {
  const change = useChangeSettings();
  const forget = () =>
    change.mutate({ slack_token: "", slack_cookie: "", slack_mcp_command: "" }, { onSuccess: onClose });
  return (
    <Dialog title="Disconnect Slack?" width={400} onClose={onClose}>
      <div className={page.stack}>
        <p>Polling stops, and the token or the server’s name is forgotten. Your Ledger stays as it is.</p>
        <Problem problem={change.error} />
        <div className={page.inline}>
          <Button look="primary" busy={change.isPending} onClick={forget}>
            Disconnect and forget
          </Button>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
