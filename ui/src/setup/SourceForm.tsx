import { type ChangeEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { RadarError, Setting } from "../api/generated";
import { asTyped, named } from "../api/settings";
import { Button } from "../parts/Button";
import { Labelled } from "../parts/Labelled";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import type { Values } from "./sources";

/** What Connect gives to the form of each kind of source. */
export type Attempt = {
  settings: Setting[];
  connect: (values: Values) => void;
  pending: boolean;
  problem: RadarError | null;
};

/** Fields that start from what is stored, or from `initial`. */
export function useFields(settings: Setting[], initial: Values = {}) {
  const [typed, setTyped] = useState<Values>({});
  const read = (name: string) => typed[name] ?? initial[name] ?? asTyped(named(settings, name));
  return {
    typed,
    read,
    /** Those of these settings that were typed in. */
    changed: (...names: string[]) =>
      Object.fromEntries(Object.entries(typed).filter(([name]) => names.includes(name))),
    field: (name: string) => ({
      name,
      value: read(name),
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
        setTyped({ ...typed, [name]: target.value }),
    }),
  };
}

type Props = { attempt: Attempt; values: Values | false; children: ReactNode };

/** `values` is false until enough is filled in. */
export function SourceForm({ attempt: { connect, pending, problem }, values, children }: Props) {
  const footer = useRef<HTMLElement>(null);
  useEffect(() => {
    if (problem) footer.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return (
    <form
      className={page.stack}
      onSubmit={(event) => {
        event.preventDefault();
        if (values && !pending) connect(values);
      }}
    >
      {children}
      <Problem problem={problem} />
      <footer ref={footer}>
        <Button type="submit" look="primary" busy={pending} disabled={!values}>
          {pending ? "Connecting…" : "Connect"}
        </Button>
      </footer>
    </form>
  );
}

export function MemberId({ fields }: { fields: ReturnType<typeof useFields> }) {
  return (
    <Labelled
      label="Your member id"
      placeholder="U0123ABCD"
      help="Needed for mentions where the source cannot tell who you are. In your Slack profile, choose Copy member ID."
      {...fields.field("slack_user_id")}
    />
  );
}
