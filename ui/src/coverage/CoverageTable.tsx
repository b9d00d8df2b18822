import { Fragment, useState } from "react";
import { call } from "../api/client";
import type { Coverage, Gap } from "../api/generated";
import { Button } from "../parts/Button";
import { Confirm } from "../parts/Confirm";
import { figure } from "../parts/locale";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { clock, day, moment, useNow } from "../parts/time";
import { count } from "../parts/words";
import styles from "./Coverage.module.css";

export function CoverageTable({ coverage }: { coverage: Coverage[] }) {
  const now = useNow();
  const live = coverage.some(({ watched }) => watched);
  return (
    <table className={styles.table} aria-label="Coverage">
      <thead>
        <tr>
          <th>Channel</th>
          <th data-figure>Items</th>
          <th>{live ? "Messages" : "Polling"}</th>
          {live && <th>Threads</th>}
        </tr>
      </thead>
      <tbody>
        {coverage.map((channel) => (
          <Fragment key={channel.channel ?? channel.name}>
            <tr>
              <td>
                <bdi>{channel.label}</bdi>
              </td>
              <td data-figure>{figure(channel.items)}</td>
              <td>
                <p className={channel.watched ? undefined : page.muted}>{reach(channel, now)}</p>
                {channel.complete_from && (
                  <p className={page.meta}>Since {moment(channel.complete_from, now)}</p>
                )}
                {channel.gaps.map((gap) => (
                  <p key={gap.from} className={page.meta}>
                    {isStuck(channel) ? "Missing" : "Still filling"} {span(gap, now)}
                  </p>
                ))}
              </td>
              {live && <td className={page.muted}>{threads(channel, now)}</td>}
            </tr>
            {channel.problem && (
              <tr className={styles.trouble}>
                <td colSpan={live ? 4 : 3}>
                  <Problem problem={channel.problem}>
                    {isStuck(channel) && <SkipGaps channel={channel} />}
                  </Problem>
                </td>
              </tr>
            )}
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}

function SkipGaps({ channel: { channel, name, label, gaps } }: { channel: Coverage }) {
  const now = useNow();
  const [asked, setAsked] = useState(false);
  return (
    <>
      <Button small onClick={() => setAsked(true)}>
        Skip the gap
      </Button>
      {asked && (
        <Confirm
          title={`Skip the gap in ${label}?`}
          verb="Skip for good"
          run={() => call("skip_gaps", { channel: channel ?? name })}
          onClose={() => setAsked(false)}
        >
          <p>
            Messages from {gaps.map((gap) => span(gap, now)).join(", and from ")} will not be read, and the
            channel will count as complete without them. Look them over in Slack first.
          </p>
        </Confirm>
      )}
    </>
  );
}

const isStuck = ({ problem }: Coverage) => problem?.code === "gap";

function span({ from, until }: Gap, now: number): string {
  const [first, last] = [day(from, now), day(until, now)];
  return `${first}, ${clock(from)} to ${first === last ? "" : `${last}, `}${clock(until)}`;
}

function reach({ watched, complete_until }: Coverage, now: number): string {
  if (!complete_until) return watched ? "Not read in full yet" : "Not watched";
  return `Complete up to ${moment(complete_until, now)}${watched ? "" : " · not watched"}`;
}

function threads({ threads_behind, threads_checked_at }: Coverage, now: number): string {
  if (threads_behind > 0) return `${count(threads_behind, "thread")} still to read`;
  return threads_checked_at ? `Checked ${moment(threads_checked_at, now)}` : "–";
}
