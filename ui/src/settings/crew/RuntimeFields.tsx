import { Plus } from "lucide-react";
import { Button } from "../../parts/Button";
import { Fold } from "../../parts/Fold";
import { Labelled, LabelledLines } from "../../parts/Labelled";
import page from "../../parts/page.module.css";
import styles from "./Crew.module.css";
import { blank, type Choice, type Model, withAddress } from "./choice";
import { KeyField, ModelFields, ModelTraits } from "./ModelFields";
import { Program } from "./Program";

const MAX_FALLBACKS = 5;

type Props = { choice: Choice; saved: Choice; onChange: (choice: Choice) => void };

export function ClaudeFields({ choice, saved, onChange }: Props) {
  const { model, command, env } = choice;
  const setModel = (model: Model) => onChange({ ...choice, model });
  const facts = ({ command, env, model }: Choice) => JSON.stringify([command, env, model.api_key]);
  // What was found holds for the saved values only. A key that is saved for a model API is not Claude Code's.
  const asSaved = facts(choice) === facts(saved);
  return (
    <>
      {asSaved ? (
        <Program id="claude" />
      ) : (
        <p className={page.meta}>Test tries Claude Code with these values.</p>
      )}
      <Fold title="Model, key, path and environment">
        <div className={styles.grid}>
          <Labelled
            label="Model"
            placeholder="Claude Code’s default"
            value={model.model}
            onChange={({ target }) => setModel({ ...model, model: target.value })}
          />
          <KeyField model={model} placeholder="None: its own login" onChange={setModel} />
          <Labelled
            label="Path of Claude Code"
            placeholder="Looked for"
            value={command}
            onChange={({ target }) => onChange({ ...choice, command: target.value })}
          />
          <Labelled
            label="Address"
            placeholder="Anthropic’s"
            value={model.api_url}
            onChange={({ target }) => setModel(withAddress(model, target.value))}
          />
          <LabelledLines
            label="Environment of Claude Code"
            help="One NAME=value a line. Values are masked once saved."
            value={env}
            onChange={({ target }) => onChange({ ...choice, env: target.value })}
          />
        </div>
      </Fold>
    </>
  );
}

export function ApiFields({ choice, saved, onChange }: Props) {
  const { model, fallbacks } = choice;
  const setModel = (model: Model) => onChange({ ...choice, model });
  const setFallbacks = (fallbacks: Model[]) => onChange({ ...choice, fallbacks });
  return (
    <>
      <div className={styles.grid}>
        <ModelFields
          model={model}
          saved={saved.runtime === "claude" ? undefined : saved.model}
          onChange={setModel}
        />
      </div>
      {model.provider === "ollama" && !model.api_url && <Program id="ollama" optional />}
      <Fold title={`Price, tool use and fallbacks${fallbacks.length > 0 ? ` (${fallbacks.length})` : ""}`}>
        <div className={page.stack}>
          <div className={styles.grid}>
            <ModelTraits model={model} onChange={setModel} />
          </div>
          {fallbacks.map((fallback, index) => (
            <Fallback
              // biome-ignore lint/suspicious/noArrayIndexKey: a fallback has no identity but its place
              key={index}
              title={`Fallback ${index + 1}`}
              model={fallback}
              onChange={(next) => setFallbacks(fallbacks.map((it) => (it === fallback ? next : it)))}
              onRemove={() => setFallbacks(fallbacks.filter((it) => it !== fallback))}
            />
          ))}
          {fallbacks.length < MAX_FALLBACKS && (
            <div className={page.inline}>
              <Button small icon={Plus} onClick={() => setFallbacks([...fallbacks, blank("anthropic")])}>
                Add a fallback
              </Button>
              <p className={page.meta}>Fallbacks are tried in order where the model fails.</p>
            </div>
          )}
        </div>
      </Fold>
    </>
  );
}

type FallbackProps = { title: string; model: Model; onChange: (model: Model) => void; onRemove: () => void };

function Fallback({ title, model, onChange, onRemove }: FallbackProps) {
  return (
    <fieldset aria-label={title} className={styles.fallback}>
      <header>
        <h3>{title}</h3>
        <Button small look="quiet" onClick={onRemove}>
          Remove
        </Button>
      </header>
      <div className={styles.grid}>
        <ModelFields model={model} onChange={onChange} />
        <ModelTraits model={model} onChange={onChange} />
      </div>
    </fieldset>
  );
}
