import { Labelled, LabelledSelect } from "../../parts/Labelled";
import { blank, type Model, withAddress } from "./choice";

type Provider = { name: string; example: string; address: string; key: string };

const hosted = (name: string, example: string) => ({
  name,
  example,
  address: `${name}’s own`,
  key: "Paste it here",
});
const auto = { name: "Told by the address or model", example: "", address: "The provider’s own", key: "" };
const providers: Record<string, Provider> = {
  anthropic: hosted("Anthropic", "claude-sonnet-4-5"),
  openai: hosted("OpenAI", "gpt-5-mini"),
  gemini: hosted("Gemini", "gemini-2.5-flash"),
  openrouter: hosted("OpenRouter", "openai/gpt-5-mini"),
  ollama: { name: "Ollama", example: "qwen3:8b", address: "http://localhost:11434", key: "None needed" },
  compatible: {
    name: "An OpenAI-compatible server",
    example: "",
    address: "Such as http://localhost:8080/v1",
    key: "If the server asks for one",
  },
  auto,
};
const names = Object.fromEntries(Object.entries(providers).map(([id, { name }]) => [id, name]));
const toolUse = { auto: "Offer tools to it", yes: "It can call tools", no: "It cannot call tools" };

type Props = { model: Model; onChange: (model: Model) => void };

/** Another provider starts afresh, so that no key or price is carried over. Going back brings `saved` back. */
export function ModelFields({ model, saved, onChange }: Props & { saved?: Model }) {
  const { example, address, key } = providers[model.provider] ?? auto;
  return (
    <>
      <LabelledSelect
        label="Provider"
        value={model.provider}
        options={names}
        onChange={(provider) => onChange(provider === saved?.provider ? saved : blank(provider))}
      />
      <Labelled
        label="Model"
        placeholder={example ? `Such as ${example}` : "Its id, as the server spells it"}
        value={model.model}
        onChange={({ target }) => onChange({ ...model, model: target.value })}
      />
      <KeyField model={model} placeholder={key} onChange={onChange} />
      <Labelled
        label="Address"
        placeholder={address}
        value={model.api_url}
        onChange={({ target }) => onChange(withAddress(model, target.value))}
      />
    </>
  );
}

export function KeyField({ model, placeholder, onChange }: Props & { placeholder: string }) {
  return (
    <Labelled
      label="API key"
      type="password"
      placeholder={placeholder}
      value={model.api_key}
      // A pasted key then takes the place of the mask.
      onFocus={({ target }) => target.select()}
      onChange={({ target }) => onChange({ ...model, api_key: target.value })}
    />
  );
}

export function ModelTraits({ model, onChange }: Props) {
  return (
    <>
      <Labelled
        label="Price"
        placeholder="Such as 3/15"
        help="Dollars per million tokens in and out, for the daily cap. Left empty, a local model is free and any other is estimated high."
        value={model.price}
        onChange={({ target }) => onChange({ ...model, price: target.value })}
      />
      <LabelledSelect
        label="Tool use"
        help="Without tools a model triages and watches threads, but does not draft or investigate."
        value={model.tools}
        options={toolUse}
        onChange={(tools) => onChange({ ...model, tools })}
      />
    </>
  );
}
