import type { Overview } from "../api/generated";
import { Button } from "../parts/Button";
import { setUp } from "../shell/place";
import { showSample } from "../shell/sample";
import { ownConnections, titleOf } from "../shell/workspaces";
import { Field } from "./fields";
import { Workspace } from "./Workspace";

/** Where messages come from: each workspace, archives and the sample. */
export function Sources({ overview }: { overview: Overview }) {
  const connections = ownConnections(overview);
  const several = connections.length > 1;
  const watched = overview.coverage.filter(({ watched }) => watched);
  return (
    <>
      {connections.map((connection) => (
        <Workspace
          key={connection.name}
          connection={connection}
          channels={watched.filter(({ workspace }) => !several || workspace === titleOf(connection))}
          several={several}
        />
      ))}
      {connections.length === 0 ? (
        <Field label="Connection" help="Read your channels with a token, an MCP server or slacrawl.">
          <Button look="primary" onClick={() => setUp("connect")}>
            Connect Slack
          </Button>
        </Field>
      ) : (
        <Field label="Another workspace" help="Several can share the Board.">
          <Button onClick={() => setUp("add")}>Add workspace</Button>
        </Field>
      )}
      <Field label="Archive" help="Add an export or a database to the Ledger. Nothing is added twice.">
        <Button onClick={() => setUp("import")}>Open an archive</Button>
      </Field>
      {!overview.sample && (
        <Field label="Sample" help="An invented workspace, kept apart from your own messages.">
          <Button onClick={showSample}>Look at the sample</Button>
        </Field>
      )}
    </>
  );
}
