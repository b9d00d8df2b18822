import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { call } from "../../api/client";
import { Caution, Hint } from "../../parts/notes";

export function useDestinations(values: Record<string, string>, enabled: boolean) {
  return useQuery({
    queryKey: ["destinations", values],
    queryFn: () => call("destinations", { values }),
    enabled,
    placeholderData: keepPreviousData,
    // The values may hold a key.
    gcTime: 0,
  });
}

type Props = { query: ReturnType<typeof useDestinations>; lacks: string | undefined };

/** Where Slack's text will go. It follows each keystroke, so a half-typed value is no alarm. */
export function Destinations({ query: { data = [], error }, lacks }: Props) {
  const [first, ...fallbacks] = data;
  if (lacks) return <Caution>Fill in {lacks} to see where Slack text will go.</Caution>;
  if (error) {
    return (
      <Caution>
        <strong>This cannot be saved yet.</strong> {error.message} <Hint text={error.hint} />
      </Caution>
    );
  }
  if (!first) return null;
  return (
    <Caution>
      While the crew is on, the Slack messages that it works on go to <strong>{first.text}</strong>.
      {fallbacks.map((fallback, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two fallbacks may be at one place
        <span key={index}>
          {" "}
          If that fails, they go to <strong>{fallback.text}</strong>.
        </span>
      ))}{" "}
      {data.every(({ is_local }) => is_local) && "They stay here, unless that server passes them on."}
    </Caution>
  );
}
