import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import type { CrewStatus, Spend, Spender } from "../api/generated";
import { Button } from "../parts/Button";
import { dollars, tokens } from "../parts/figures";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { day, useNow } from "../parts/time";
import { agents, capitalised, count } from "../parts/words";
import { showCrewSettings } from "../shell/place";
import styles from "./Team.module.css";

const AT_FIRST = 7;
const spenders: Record<Spender, string> = {
  ...agents,
  sessions: "Sessions",
  watches: "Watches",
  replies: "Standing replies",
};

export function Spending({ status: { spent_today_usd, daily_cap_usd } }: { status: CrewStatus }) {
  const { data = [], error, refetch } = useQuery({ queryKey: ["spend"], queryFn: () => call("spend") });
  const [all, setAll] = useState(false);
  const days = [...new Set(data.map(({ day }) => day))];
  const members = (Object.keys(spenders) as Spender[]).filter(
    (spender) => spender in agents || data.some(({ member }) => member === spender),
  );
  return (
    <section aria-label="Spend">
      <header className={styles.heading}>
        <h2>Spend</h2>
        <Button small onClick={showCrewSettings}>
          Change the cap
        </Button>
      </header>
      <div className={styles.today}>
        <p>
          {dollars(spent_today_usd)} today, of a daily cap of {dollars(daily_cap_usd)}.{" "}
          <span className={page.muted}>
            This is an estimate, and not a bill.
            {members.includes("sessions") &&
              " Of coding sessions, only those that Auto starts and the gate’s model count."}
          </span>
        </p>
        <progress aria-label="Today’s spend against the cap" value={spent_today_usd} max={daily_cap_usd} />
      </div>
      <Problem problem={error} retry={refetch} />
      {days.length > 0 && (
        <table className={styles.spend}>
          <thead>
            <tr>
              <th>Day</th>
              {members.map((member) => (
                <th key={member}>{spenders[member]}</th>
              ))}
              <th>Total</th>
            </tr>
          </thead>
          <tbody>
            {(all ? days : days.slice(0, AT_FIRST)).map((date) => (
              <Day key={date} date={date} members={members} spends={data.filter(({ day }) => day === date)} />
            ))}
          </tbody>
        </table>
      )}
      {!all && days.length > AT_FIRST && (
        <Button small className={styles.more} onClick={() => setAll(true)}>
          Show earlier days
        </Button>
      )}
    </section>
  );
}

function Day({ date, members, spends }: { date: string; members: Spender[]; spends: Spend[] }) {
  const now = useNow();
  return (
    <tr>
      {/* With a time it is read as a local day; alone it would be UTC's. */}
      <td>{capitalised(day(`${date}T12:00`, now))}</td>
      {members.map((member) => {
        const spend = spends.find((spend) => spend.member === member);
        return spend ? (
          <td key={member} title={tokens(spend.usage)}>
            <span className={page.meta}>{count(spend.runs, "run")} · </span>
            {dollars(spend.usage.cost_usd)}
          </td>
        ) : (
          <td key={member} className={page.muted}>
            –
          </td>
        );
      })}
      <td>{dollars(spends.reduce((sum, { usage }) => sum + usage.cost_usd, 0))}</td>
    </tr>
  );
}
