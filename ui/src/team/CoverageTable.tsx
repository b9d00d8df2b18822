import type { Coverage, Time } from "../api/generated";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { clock, day, moment, useNow } from "../parts/time";
import { count } from "../parts/words";

export function CoverageTable({ coverage }: { coverage: Coverage[] }) {
  const now = useNow();
  if (coverage.length === 0) return <p className={page.muted}>No channel is watched or imported yet.</p>;
  const live = coverage.some(({ watched }) => watched);
  return (
    <table className={page.table} aria-label="Coverage">
      <thead>
        <tr>
          <th>Channel</th>
          <th data-figure>Items</th>
          <th>{live ? "Read in full" : "Polling"}</th>
          {live && <th>Threads</th>}
        </tr>
      </thead>
      <tbody>
        {coverage.map((channel) => (
          <tr key={channel.channel ?? channel.name}>
            <td>
              #<bdi>{channel.name}</bdi>
            </td>
            <td data-figure>{channel.items.toLocaleString()}</td>
            <td>
              <p className={channel.watched ? undefined : page.muted}>{span(channel, now)}</p>
              {channel.gaps.map(({ from, until }) => (
                <p key={from} className={page.meta}>
                  Still filling {moment(from, now)} to {moment(until, now)}
                </p>
              ))}
              <Problem problem={channel.problem} />
            </td>
            {live && <td className={page.muted}>{threads(channel, now)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function span({ watched, complete_from, complete_until }: Coverage, now: number): string {
  if (!complete_from || !complete_until) return watched ? "Not read yet" : "Not watched";
  const at = (time: Time) => `${day(time, now)}, ${clock(time)}`;
  return `From ${at(complete_from)} to ${at(complete_until)}${watched ? "" : " · not watched"}`;
}

function threads({ threads_behind, threads_checked_at }: Coverage, now: number): string {
  if (threads_behind > 0) return `${count(threads_behind, "thread")} still to read`;
  return threads_checked_at ? `Checked ${moment(threads_checked_at, now)}` : "–";
}
