import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { useDeferredValue, useState } from "react";
import { call } from "../api/client";
import type { Detail, Item, ItemKey } from "../api/generated";
import menu from "../commands/commands.module.css";
import { everything } from "../ledger/filter";
import { Dialog } from "../parts/Dialog";
import { day, useNow } from "../parts/time";

const SHOWN = 30;
const KEY_OR_LINK = /^\w+:\d+\.\d+$|slack\.com\/(archives|client)\//;

type Props = { detail: Detail; onPick: (key: ItemKey) => void; onClose: () => void };

/** Finds the item that this one repeats. */
export function MergeDialog({ detail, onPick, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed.trim());
  const now = useNow();
  const found = useQuery({
    queryKey: ["mergeable", search],
    queryFn: () => find(search),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isOther = ({ key, cluster, workspace }: Item) =>
    key !== detail.key && workspace === detail.workspace && (cluster === null || cluster !== detail.cluster);
  const items = found.error ? [] : (found.data?.filter(isOther).slice(0, SHOWN) ?? []);
  const isCurrent = search === typed.trim() && !found.isPlaceholderData;
  return (
    <Dialog title="Merge with" width={560} bare onClose={onClose}>
      <Command label="Find the item" className={menu.menu} vimBindings={false} shouldFilter={false} loop>
        <Command.Input
          placeholder="Merge with… Search, or paste a Slack link"
          value={typed}
          onValueChange={setTyped}
          data-autofocus
        />
        <Command.List label="Items">
          {items.map((item) => (
            <Command.Item key={item.key} value={item.key} onSelect={() => isCurrent && onPick(item.key)}>
              <span dir="auto">{item.summary}</span>
              <small>
                <bdi>{item.channel_label}</bdi> · {day(item.posted_at, now)}
              </small>
            </Command.Item>
          ))}
        </Command.List>
        {!found.isPending && (
          <Command.Empty>{found.error?.message ?? "No other item matches."}</Command.Empty>
        )}
      </Command>
    </Dialog>
  );
}

async function find(search: string): Promise<Item[]> {
  if (KEY_OR_LINK.test(search)) return [await call("show", { key: search })];
  const filter = { ...everything, search: search || "-is:noise" };
  // More than are shown, as its own cluster and other workspaces are left out.
  return (await call("items", { filter, after: null, limit: 4 * SHOWN })).items;
}
