import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { call } from "../api/client";
import type { Category, Overview, Priority, Status } from "../api/generated";
import { Button } from "../parts/Button";
import { Input, Select } from "../parts/inputs";
import { isComposing } from "../parts/isComposing";
import { figure } from "../parts/locale";
import { categories, count, priorities } from "../parts/words";
import { move, place, showCoverage } from "../shell/place";
import { channelOptions, workspacesOf } from "../shell/workspaces";
import { isNarrowed, ledgerFilter, narrow } from "./filter";
import styles from "./Ledger.module.css";
import { OPERATORS_HINT } from "./operators";

const listOf = <Value extends string>(value: Value | ""): Value[] => (value ? [value] : []);
const statuses = {
  "": "Any status",
  "new,triaged,investigating": "Open",
  resolved: "Resolved",
  noise: "Noise",
};
const SEARCH_AFTER_MS = 120;

export function Filters({ overview, onEnter }: { overview: Overview; onEnter: () => void }) {
  const filter = ledgerFilter.useValue();
  const { data: counts, isError } = useQuery({
    queryKey: ["counts", filter],
    queryFn: () => call("counts", filter),
    placeholderData: keepPreviousData,
  });
  const workspaces = workspacesOf(overview);

  return (
    <div className={styles.filters}>
      <div>
        <SearchBox search={filter.search} onLeave={onEnter} />
        <p role="status" aria-label="Counts">
          {counts && !isError && (
            <>
              <strong>{count(counts.total, "item")}</strong>
              <span>
                {" · "}
                {figure(counts.open)} open · {figure(counts.resolved)} resolved · {figure(counts.noise)} noise
              </span>
            </>
          )}
        </p>
        <Button small look="quiet" command="coverage" onClick={showCoverage}>
          Coverage
        </Button>
      </div>
      <div>
        <Select<string>
          aria-label="Filter by status"
          value={filter.status.join()}
          options={statuses}
          onChange={(value) => narrow({ status: value ? (value.split(",") as Status[]) : [] })}
        />
        <Select<Priority | "">
          aria-label="Filter by priority"
          value={filter.priority[0] ?? ""}
          options={{ "": "Any priority", ...priorities }}
          onChange={(value) => narrow({ priority: listOf(value) })}
        />
        <Select<Category | "">
          aria-label="Filter by category"
          value={filter.category[0] ?? ""}
          options={{ "": "Any category", ...categories }}
          onChange={(value) => narrow({ category: listOf(value) })}
        />
        {workspaces.length > 1 && (
          <Select<string>
            aria-label="Filter by workspace"
            value={filter.workspace ?? ""}
            options={{ "": "Any workspace", ...Object.fromEntries(workspaces.map((name) => [name, name])) }}
            onChange={(name) => narrow({ workspace: name || undefined, channel: [] })}
          />
        )}
        <Select<string>
          aria-label="Filter by channel"
          value={filter.channel[0] ?? ""}
          options={{ "": "Any channel", ...channelOptions(overview, filter.workspace) }}
          onChange={(value) => narrow({ channel: listOf(value) })}
        />
        <Button small aria-pressed={filter.needs_me} onClick={() => narrow({ needs_me: !filter.needs_me })}>
          Needs me
        </Button>
        {isNarrowed(filter) && (
          <Button small look="quiet" onClick={ledgerFilter.reset}>
            Clear
          </Button>
        )}
      </div>
    </div>
  );
}

function SearchBox({ search, onLeave }: { search: string; onLeave: () => void }) {
  const box = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(search);
  useEffect(() => setTyped(search), [search]);
  useEffect(() => {
    if (typed === ledgerFilter.get().search) return;
    const timer = setTimeout(narrow, SEARCH_AFTER_MS, { search: typed });
    return () => clearTimeout(timer);
  }, [typed]);

  const { focus } = place.useValue();
  useEffect(() => {
    if (focus !== "search") return;
    box.current?.focus();
    box.current?.select();
    move({ focus: undefined });
  }, [focus]);

  return (
    <span className={styles.search}>
      <Search aria-hidden />
      <Input
        ref={box}
        type="search"
        aria-label="Search"
        placeholder="Search words, or from: in: is: after: before:"
        title={OPERATORS_HINT}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (isComposing(event) || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
          event.preventDefault();
          event.currentTarget.blur();
          onLeave();
        }}
      />
    </span>
  );
}
