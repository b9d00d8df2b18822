import type { LiveStatus } from "../api/generated";
import { Dot, Hint } from "../parts/notes";
import page from "../parts/page.module.css";

/** How Socket Mode stands. Its trouble is no alert, since polls lose nothing meanwhile. */
export function LiveState({ live }: { live: LiveStatus | null }) {
  if (!live) return null;
  const { is_connected, problem } = live;
  return (
    <p className={page.meta} data-live={is_connected}>
      <Dot tone={is_connected ? "live" : problem ? "problem" : "idle"} />{" "}
      {is_connected ? "Live" : "Not live, so polls bring the messages."}
      {!is_connected && problem && <Hint text={` ${problem.message} ${problem.hint}`} />}
    </p>
  );
}
