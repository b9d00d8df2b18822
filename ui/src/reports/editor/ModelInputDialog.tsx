import { useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { useState } from "react";
import { call } from "../../api/client";
import { Button } from "../../parts/Button";
import { copy } from "../../parts/copy";
import { Dialog } from "../../parts/Dialog";
import { Select } from "../../parts/inputs";
import { Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { onOpening } from "../onOpening";
import { Remarks } from "../Remarks";
import shared from "../Reports.module.css";

const CHARS_AT_ONCE = 50_000;

export function ModelInputDialog({ text, onClose }: { text: string; onClose: () => void }) {
  const {
    data: input,
    error,
    refetch,
  } = useQuery({
    queryKey: ["model_input", text],
    queryFn: () => call("model_input", { source: { text } }),
    ...onOpening,
  });
  const [chosen, setChosen] = useState("0");
  const prompt = input?.prompts[Number(chosen)];
  const calls = input?.prompts.map((_, index, all) => [index, `Call ${index + 1} of ${all.length}`]) ?? [];
  return (
    <Dialog title="Model input" width={760} onClose={onClose}>
      <div className={page.stack}>
        <p className={page.muted}>Exactly what the next run would send. Nothing is sent or stored now.</p>
        <Problem problem={error} retry={refetch} />
        {!input && !error && <Loading />}
        {input && (
          <>
            <Remarks warnings={input.warnings} />
            <Part title="System" text={input.system} />
            {calls.length > 1 && (
              <div className={page.inline}>
                <Select<string>
                  aria-label="Call"
                  value={chosen}
                  options={Object.fromEntries(calls)}
                  onChange={setChosen}
                />
                <span className={page.meta}>
                  Each after the first gets the memory that the one before left.
                </span>
              </div>
            )}
            {prompt === undefined ? (
              <p>There is no prompt: a run now would have nothing to give a model.</p>
            ) : (
              <Part key={chosen} title="Prompt" text={prompt} />
            )}
            <Part title="Schema" text={input.schema} />
          </>
        )}
      </div>
    </Dialog>
  );
}

function Part({ title, text }: { title: string; text: string }) {
  const [most, setMost] = useState(CHARS_AT_ONCE);
  return (
    <section className={page.stack} aria-label={title}>
      <div className={shared.bar}>
        <h3>{title}</h3>
        <Button small look="quiet" icon={Copy} onClick={() => copy(text)}>
          Copy
        </Button>
      </div>
      <pre className={shared.verbatim}>{text.slice(0, most)}</pre>
      {most < text.length && <Button onClick={() => setMost(most + CHARS_AT_ONCE)}>Show more</Button>}
    </section>
  );
}
