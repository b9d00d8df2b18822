import type { Grant, Overview } from "../api/generated";
import { figure } from "../parts/locale";
import { moment } from "../parts/time";
import { titleOf } from "../shell/workspaces";

export const expiry = ({ expires_at }: Grant, now: number) => `Until ${moment(expires_at, now)}`;

export const usage = ({ used, cap }: Grant) => `${figure(used)} of ${figure(cap)} used`;

/** The workspace's title, where there are several to tell apart. */
export function workspaceOf({ workspace }: { workspace: string }, { connections }: Overview) {
  if (connections.length < 2) return undefined;
  const connection = connections.find(({ name }) => name === workspace);
  return connection ? titleOf(connection) : workspace;
}
