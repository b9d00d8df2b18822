import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, Info } from "lucide-react";
import { call } from "../../api/client";
import type { Installed, Setting } from "../../api/generated";
import { settingsQuery } from "../../api/queries";
import { asTyped, named } from "../../api/settings";
import { Button } from "../../parts/Button";
import { Hint, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import styles from "./Crew.module.css";

const names = { claude: "Claude Code", gh: "gh", ollama: "Ollama" };
const BEARING = [
  "crew_runtime",
  "model_api_url",
  "model_api_key",
  "claude_command",
  "claude_env",
  "gh_command",
  "gh_env",
];

const bearing = (settings: Setting[]) => BEARING.map((key) => asTyped(named(settings, key)));

/** Looking starts programs, so it is done again only when asked, or when a setting that bears on it moves. */
function useInstalled() {
  const settings = useQuery({ ...settingsQuery(), select: bearing }).data;
  return useQuery({
    queryKey: ["installed", settings],
    queryFn: () => call("installed"),
    meta: { onDemand: true },
    gcTime: 10_000,
  });
}

/** What this machine has of a program. With `optional`, its lack is no failure. */
export function Program({ id, optional }: { id: keyof Installed; optional?: boolean }) {
  const { data, error, isFetching, refetch } = useInstalled();
  const again = (
    <Button small look="quiet" busy={isFetching} onClick={() => refetch()}>
      Check again
    </Button>
  );
  if (error) return <Problem problem={error}>{again}</Problem>;
  if (!data) {
    return (
      <div className={styles.found} data-unsure>
        <CircleDashed aria-hidden />
        <p>Looking for {names[id]}…</p>
      </div>
    );
  }
  const { path, version, credential, problem } = data[id];
  const title = [names[id], version].filter(Boolean).join(" ");
  if (!problem) {
    return (
      <div className={styles.found}>
        <CircleCheck aria-hidden />
        <p>
          Found {title}
          {credential && `, using ${credential}`}. <span className={page.muted}>{path}</span>
        </p>
        {again}
      </div>
    );
  }
  const message = path ? `Found ${title} at ${path}. ${problem.message}` : problem.message;
  if (!optional) return <Problem problem={{ ...problem, message }}>{again}</Problem>;
  return (
    <div className={styles.found} data-unsure>
      <Info aria-hidden />
      <p>
        {message} <Hint text={problem.hint} />
      </p>
      {again}
    </div>
  );
}
