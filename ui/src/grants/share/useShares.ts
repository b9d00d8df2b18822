import { useQuery } from "@tanstack/react-query";
import { overviewQuery } from "../../api/queries";

/** The live grants under which a session is shared. */
export function useShares(session: number) {
  const grants = useQuery(overviewQuery).data?.grants ?? [];
  return grants.flatMap((grant) => (grant.share?.session === session ? [{ grant, share: grant.share }] : []));
}
