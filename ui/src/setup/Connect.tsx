import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import type { ConnectionStatus, RadarError, SourceKind } from "../api/generated";
import { aboutQuery, settingsQuery, useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Labelled } from "../parts/Labelled";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { toast } from "../parts/toast";
import { setUp } from "../shell/place";
import { leaveSample } from "../shell/sample";
import { titleOf, useSetUpWorkspace } from "../shell/workspaces";
import { ServerForm } from "./ServerForm";
import styles from "./Setup.module.css";
import { SlacrawlForm } from "./SlacrawlForm";
import type { Values } from "./sources";
import { TokenForm } from "./TokenForm";

const kinds: [SourceKind, string][] = [
  ["token", "A token"],
  ["mcp", "An MCP server"],
  ["slacrawl", "slacrawl"],
];

export const AddWorkspace = () => <Connect adding />;

export function Connect({ adding = false }: { adding?: boolean }) {
  const { workspace, connection, connections } = useSetUpWorkspace();
  const about = useQuery(aboutQuery).data;
  const stored = useQuery(settingsQuery(workspace));
  // A new workspace takes nothing over from another.
  const settings = stored.data?.map((setting) => (adding ? { ...setting, value: setting.default } : setting));
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState<SourceKind>();
  const kind = chosen ?? (adding ? undefined : connection?.source) ?? "token";

  const connect = useChange(async (values: Values) => {
    const refusal = adding && refuseName(name, connections);
    if (refusal) throw refusal;
    await leaveSample();
    const status = await call("connect", { workspace: adding ? name : workspace, values });
    if (status.state === "no_channels") return setUp("channels", status.name);
    toast.set({ text: `Connected to ${status.workspace_name ?? "Slack"}` });
    setUp(undefined);
  });
  const attempt = settings && {
    settings,
    connect: connect.mutate,
    pending: connect.isPending,
    problem: connect.error,
  };

  return (
    <div className={page.stack}>
      <header>
        <h1>
          {adding
            ? "Add a workspace"
            : `Connect ${connection && connections.length > 1 ? titleOf(connection) : "Slack"}`}
        </h1>
        <p>
          {adding
            ? "It gets its own source and channels, and shares the Board."
            : "Slack Radar never marks anything as read."}
        </p>
      </header>
      {adding && (
        <Labelled
          label="Name"
          placeholder="A short name of your own, such as oss"
          autoFocus
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <fieldset className={styles.kinds} aria-label="Kind of connection" disabled={connect.isPending}>
        {kinds.map(([id, title]) => (
          <Button
            key={id}
            aria-pressed={id === kind}
            onClick={() => {
              setChosen(id);
              connect.reset();
            }}
          >
            {title}
          </Button>
        ))}
      </fieldset>
      <Problem problem={stored.error} retry={stored.refetch} />
      {attempt && kind === "token" && <TokenForm attempt={attempt} autoFocus={!adding} />}
      {attempt && kind === "mcp" && about && <ServerForm attempt={attempt} presets={about.presets} />}
      {attempt && kind === "slacrawl" && <SlacrawlForm attempt={attempt} />}
    </div>
  );
}

/** The core takes a name that it knows to mean that workspace, whose source would then be replaced. */
function refuseName(name: string, connections: ConnectionStatus[]): RadarError | undefined {
  const plain = (text: string) =>
    text.toLowerCase().replace(/^\W*https:\/\/|\.slack\.com.*|[^\p{L}\p{N}]/gu, "");
  const hint = "Give it a short name that no other has.";
  if (!name.trim()) return { code: "bad_setting", message: "The workspace has no name.", hint };
  const taken = connections.find((other) =>
    [other.name, other.workspace_name, other.workspace_url].some(
      (known) => known && plain(known) === plain(name),
    ),
  );
  return taken && { code: "bad_setting", message: `That name stands for ${titleOf(taken)} already.`, hint };
}
