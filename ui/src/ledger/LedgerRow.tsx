import { memo } from "react";
import type { Item } from "../api/generated";
import { useDetail } from "../api/queries";
import { standing } from "../item/state";
import { WorkState } from "../item/WorkState";
import { Row } from "../list/Row";
import type { Seat } from "../list/useList";
import { clock, day, inFull, useNow } from "../parts/time";
import { categories, count } from "../parts/words";

type Props = Seat & { item: Item; workspace: string | null; worked: boolean };

export const LedgerRow = memo(function LedgerRow({ item, workspace, worked, ...seat }: Props) {
  const work = useDetail(worked ? item.key : undefined).data?.work;
  const now = useNow();
  const posted = day(item.posted_at, now);
  const replies = item.reply_count > 0 && count(item.reply_count, "reply", "replies");
  return (
    <Row
      seat={seat}
      workspace={workspace}
      item={item}
      dimmed={item.status === "noise" || item.status === "resolved"}
      tags={[item.status !== "noise" && standing(item)]}
      marks={work && <WorkState work={work} />}
      note={[categories[item.category], replies, item.user_name].filter(Boolean).join(" · ")}
      when={
        <time dateTime={item.posted_at} title={inFull(item.posted_at)}>
          {posted === "today" ? clock(item.posted_at) : posted}
        </time>
      }
      lead={
        <input
          type="checkbox"
          aria-label="Select"
          tabIndex={-1}
          checked={seat.isTicked}
          onChange={() => seat.toggle(item.key)}
        />
      }
    />
  );
});
