import { call } from "../api/client";
import type { Grant } from "../api/generated";
import { useChange } from "../api/queries";
import { toast } from "../parts/toast";

/** Ends a grant at once. Null ends them all. */
export function useRevoke() {
  return useChange(async (grant: Grant | null) => {
    await call("revoke_grant", { id: grant?.id ?? null });
    toast.set({ text: grant ? `Revoked: ${grant.line}` : "All grants are revoked" });
  });
}
