import { useQuery } from "@tanstack/react-query";
import type { Ability, ConnectionStatus, Overview } from "../api/generated";
import { overviewQuery } from "../api/queries";
import { place } from "./place";

/** What items and coverage call a connection’s workspace. */
export const titleOf = ({ workspace_name, name }: ConnectionStatus) => workspace_name ?? name;

/** Why the source cannot do this, if it is known that it cannot. */
export const lacks = (connection: ConnectionStatus | undefined, ability: Ability) =>
  connection?.capabilities?.lacks[ability];

export const ownConnections = ({ sample, connections }: Overview) => (sample ? [] : connections);

/** The connected workspaces, then those known from archives. */
export function workspacesOf(overview: Overview): string[] {
  const stored = overview.coverage.flatMap(({ workspace }) => workspace ?? []);
  return [...new Set([...ownConnections(overview).map(titleOf), ...stored])];
}

export const hasSeveral = (overview: Overview) => workspacesOf(overview).length > 1;

/** The known channels by id, of one workspace or of all. Among several, each says where it is. */
export function channelOptions(overview: Overview, only?: string): Record<string, string> {
  const named = !only && hasSeveral(overview);
  return Object.fromEntries(
    overview.coverage
      .filter(({ channel, workspace }) => channel && (!only || workspace === only))
      .map(({ channel, label, workspace }) => [
        channel,
        named && workspace ? `${label} · ${workspace}` : label,
      ]),
  );
}

/** An item’s workspace, where there are several to tell apart. */
export function useWorkspaceName(workspace: string | null | undefined): string | undefined {
  const several = useQuery({ ...overviewQuery, select: hasSeveral }).data;
  return (several && workspace) || undefined;
}

/** The workspace that a step of the set-up is about. It has no connection before its first. */
export function useSetUpWorkspace() {
  const overview = useQuery(overviewQuery).data;
  const connections = overview ? ownConnections(overview) : [];
  const workspace = place.useValue().workspace ?? connections[0]?.name;
  return { workspace, connections, connection: connections.find(({ name }) => name === workspace) };
}
