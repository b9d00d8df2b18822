import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call } from "../api/client";
import type { Coverage, Memory, MemoryRequest, MemoryState, MemoryTopic } from "../api/generated";
import { useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Fold } from "../parts/Fold";
import { Input, Select } from "../parts/inputs";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { day, useNow } from "../parts/time";
import { ItemLinks } from "./ItemLinks";
import styles from "./Team.module.css";

const MAX_CHARS = 300;
const AT_FIRST = 8;
const topics: Record<MemoryTopic, string> = { product: "Product", people: "People", decision: "Decision" };

const useChangeMemory = () => useChange((request: MemoryRequest) => call("change_memory", request));

export function Memories({ coverage }: { coverage: Coverage[] }) {
  const { data, error, refetch } = useQuery({ queryKey: ["memories"], queryFn: () => call("memories") });
  const [adding, setAdding] = useState(false);
  // Kept here, since a fact may move to another list while it is being edited.
  const [edit, setEdit] = useState<{ id: number; text: string }>();
  const among = (...states: MemoryState[]) => data?.filter(({ state }) => states.includes(state)) ?? [];
  const [proposed, kept, gone] = [among("proposed"), among("kept"), among("retired", "lapsed")];
  const line = (memory: Memory) => (
    <Fact
      key={memory.id}
      memory={memory}
      coverage={coverage}
      typed={edit?.id === memory.id ? edit.text : undefined}
      onType={(text) => setEdit(text === undefined ? undefined : { id: memory.id, text })}
    />
  );
  return (
    <section aria-label="Memory">
      <header className={styles.heading}>
        <h2>The Lead’s memory</h2>
        <Button small icon={Plus} onClick={() => setAdding(true)}>
          Add a fact
        </Button>
      </header>
      <p className={page.muted}>
        Short facts that the Lead recalls where they fit. What an agent wants to remember is a proposal until
        you approve it or a second item bears it out.
      </p>
      <Problem problem={error} retry={refetch} />
      {adding && <NewFact onClose={() => setAdding(false)} />}
      {proposed.length > 0 && <h3 className={styles.group}>Proposed</h3>}
      <Facts label="Proposed" facts={proposed} line={line} pinned={edit?.id} />
      {kept.length > 0 && <h3 className={styles.group}>Kept</h3>}
      <Facts label="Kept" facts={kept} line={line} pinned={edit?.id} />
      {gone.length > 0 && (
        <div className={styles.more}>
          <Fold title={`Retired and lapsed (${gone.length})`}>
            <Facts label="Retired and lapsed" facts={gone} line={line} pinned={edit?.id} />
          </Fold>
        </div>
      )}
    </section>
  );
}

type FactsProps = { label: string; facts: Memory[]; line: (fact: Memory) => ReactNode; pinned?: number };

function Facts({ label, facts, line, pinned }: FactsProps) {
  const [all, setAll] = useState(false);
  if (facts.length === 0) return null;
  const shown = facts.filter(({ id }, index) => all || index < AT_FIRST || id === pinned);
  return (
    <>
      <ul className={styles.facts} aria-label={label}>
        {shown.map(line)}
      </ul>
      {shown.length < facts.length && (
        <Button small className={styles.more} onClick={() => setAll(true)}>
          {`Show ${facts.length - shown.length} more`}
        </Button>
      )}
    </>
  );
}

type FactProps = {
  memory: Memory;
  coverage: Coverage[];
  typed: string | undefined;
  onType: (text: string | undefined) => void;
};

function Fact({ memory, coverage, typed, onType }: FactProps) {
  const now = useNow();
  const change = useChangeMemory();
  const { id, text, topic, state, by_owner, evidence, lapses_at, updated_at } = memory;
  if (typed !== undefined) {
    const request = { kind: "edit", id, text: typed } as const;
    return (
      <li>
        <FactForm request={request} verb="Save" onType={onType} onClose={() => onType(undefined)} />
      </li>
    );
  }
  const offer = (kind: "approve" | "retire" | "restore", verb: string) => (
    <Button
      small
      look={kind === "retire" ? "quiet" : "plain"}
      busy={change.isPending}
      onClick={() => change.mutate({ kind, id })}
    >
      {verb}
    </Button>
  );
  const standing = {
    proposed: lapses_at ? `Lapses ${day(lapses_at, now)}` : "Proposed",
    kept: by_owner ? "Written or approved by you" : "Borne out by items",
    retired: `Retired ${day(updated_at, now)}`,
    lapsed: "Lapsed without approval",
  };
  return (
    <li data-where={text}>
      <div>
        <p dir="auto">{text}</p>
        <p className={page.meta}>
          {topics[topic]} · {standing[state]}
        </p>
        <ItemLinks keys={evidence} coverage={coverage} />
        <Problem problem={change.error} />
      </div>
      {state === "proposed" && offer("approve", "Approve")}
      {state === "proposed" || state === "kept" ? (
        <>
          <Button small look="quiet" onClick={() => onType(text)}>
            Edit
          </Button>
          {offer("retire", state === "proposed" ? "Refuse" : "Retire")}
        </>
      ) : (
        offer("restore", "Restore")
      )}
    </li>
  );
}

function NewFact({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [topic, setTopic] = useState<MemoryTopic>("product");
  return (
    <div className={styles.more}>
      <FactForm request={{ kind: "add", text, topic }} verb="Add" onType={setText} onClose={onClose}>
        <Select aria-label="Topic" value={topic} options={topics} onChange={setTopic} />
      </FactForm>
    </div>
  );
}

type FormProps = {
  request: MemoryRequest & { text: string };
  verb: string;
  onType: (text: string) => void;
  onClose: () => void;
  children?: ReactNode;
};

function FactForm({ request, verb, onType, onClose, children }: FormProps) {
  const change = useChangeMemory();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const length = [...request.text.trim()].length;
  return (
    <form
      className={styles.fact}
      onSubmit={(event) => {
        event.preventDefault();
        // The form may be gone by then, with a proposal that its edit has made a kept fact.
        change.mutateAsync(request).then(onClose, () => input.current?.focus());
      }}
    >
      <Input
        ref={input}
        dir="auto"
        aria-label="Fact"
        aria-invalid={length > MAX_CHARS}
        placeholder="Such as: Billing questions go to the payments team."
        value={request.text}
        onChange={(event) => onType(event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && onClose()}
      />
      {children}
      <Button type="submit" look="primary" disabled={length === 0} busy={change.isPending}>
        {verb}
      </Button>
      <Button onClick={onClose}>Cancel</Button>
      {length > MAX_CHARS && !change.error && (
        <p className={styles.cause}>
          {length} characters. A fact has at most {MAX_CHARS}.
        </p>
      )}
      <Problem problem={change.error} />
    </form>
  );
}
