import { Plus, X } from "lucide-react";
import { Button } from "../../parts/Button";
import { Input, Select } from "../../parts/inputs";
import page from "../../parts/page.module.css";
import { type Changing, type Fields, fieldsOf, summaryOf, textOf, textsOf, unlessEmpty } from "./config";
import styles from "./Editor.module.css";
import { ListInput } from "./ListInput";

export type Tools = { newId: (stem: string) => string; showJson: () => void };

const kinds = { text: "Words", regex: "Pattern", mention: "Mention", scored: "Question" };
type Kind = keyof typeof kinds;
const isKind = (type: unknown): type is Kind => Object.hasOwn(kinds, textOf(type));

const blanks: Record<Kind, Fields> = {
  text: { terms: [] },
  regex: { pattern: "" },
  mention: { userId: "" },
  scored: { question: "" },
};
const blank = (type: Kind, id: unknown): Fields => ({ id, type, ...blanks[type] });

export function Matchers({ value: matchers, onChange, tools }: Changing<unknown[]> & { tools: Tools }) {
  function addExclude() {
    const id = tools.newId("exclude");
    onChange([...matchers, { id, type: "exclude", matcher: blank("text", `${id}-match`) }]);
  }
  return (
    <div className={styles.matchers}>
      {matchers.map((matcher, index) => (
        <Matcher
          // biome-ignore lint/suspicious/noArrayIndexKey: its id changes as it is typed
          key={index}
          value={fieldsOf(matcher)}
          onChange={(changed) => onChange(matchers.with(index, changed))}
          onRemove={() => onChange(matchers.toSpliced(index, 1))}
          showJson={tools.showJson}
        />
      ))}
      <div className={styles.adders}>
        {(Object.entries(kinds) as [Kind, string][]).map(([kind, label]) => (
          <Button
            key={kind}
            small
            icon={Plus}
            aria-label={`Add ${label.toLowerCase()}`}
            onClick={() => onChange([...matchers, blank(kind, tools.newId(label.toLowerCase()))])}
          >
            {label}
          </Button>
        ))}
        <Button small icon={Plus} aria-label="Add exclude" onClick={addExclude}>
          Exclude
        </Button>
      </div>
    </div>
  );
}

type MatcherProps = Changing<Fields> & { onRemove: () => void; showJson: () => void };

function Matcher({ value, onChange, onRemove, showJson }: MatcherProps) {
  const id = textOf(value.id);
  const excludes = value.type === "exclude";
  const test = excludes ? fieldsOf(value.matcher) : value;
  const changeTest = (changed: Fields) => onChange(excludes ? { ...value, matcher: changed } : changed);
  const { type } = test;
  return (
    <fieldset className={styles.matcher} aria-label={`Matcher ${id}`}>
      <div className={styles.row}>
        {excludes && <strong>Exclude</strong>}
        {isKind(type) ? (
          <Select<Kind>
            aria-label="Kind"
            value={type}
            options={kinds}
            onChange={(kind) => changeTest(blank(kind, test.id))}
          />
        ) : (
          <strong>{type === "and" ? "All of" : type === "or" ? "Any of" : "Other"}</strong>
        )}
        <span className={page.meta}>named</span>
        <Input
          aria-label="Name of the matcher"
          title="Shown as the reason for a hit"
          value={id}
          onChange={(event) => onChange({ ...value, id: event.target.value })}
        />
        <Button look="quiet" icon={X} aria-label={`Remove ${id}`} onClick={onRemove} />
      </div>
      {isKind(type) ? (
        <Test kind={type} value={test} onChange={changeTest} />
      ) : (
        <div className={styles.row}>
          <p className={styles.summary} title={summaryOf(test)}>
            {summaryOf(test)}
          </p>
          <Button small onClick={showJson}>
            Edit in JSON
          </Button>
        </div>
      )}
    </fieldset>
  );
}

function Test({ kind, value, onChange }: Changing<Fields> & { kind: Kind }) {
  const typed = (field: string) => ({
    value: textOf(value[field]),
    onChange: (event: { target: { value: string } }) => onChange({ ...value, [field]: event.target.value }),
  });
  const heuristics = fieldsOf(value.heuristics);
  const hints = (field: string) => ({
    value: textsOf(heuristics[field]),
    onChange: (texts: string[]) =>
      onChange({ ...value, heuristics: unlessEmpty({ ...heuristics, [field]: unlessEmpty(texts) }) }),
  });
  switch (kind) {
    case "text":
      return (
        <ListInput
          label="Words"
          placeholder="Any of these, such as outage, rolled back"
          value={textsOf(value.terms)}
          onChange={(terms) => onChange({ ...value, terms })}
        />
      );
    case "regex":
      return (
        <Input
          aria-label="Pattern"
          className={styles.pattern}
          placeholder={"\\bplan(s|ning)?\\b"}
          {...typed("pattern")}
        />
      );
    case "mention":
      return (
        <Input aria-label="Member id" placeholder="A member’s id, such as U01ANA" {...typed("userId")} />
      );
    case "scored":
      return (
        <>
          <Input
            aria-label="Question"
            placeholder="Is a customer threatening to leave?"
            {...typed("question")}
          />
          <ListInput label="Keywords" placeholder="Keywords, such as cancel, refund" {...hints("keywords")} />
          <ListInput label="Phrases" placeholder="Phrases, such as not renewing" {...hints("phrases")} />
        </>
      );
  }
}
