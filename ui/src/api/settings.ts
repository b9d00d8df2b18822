import type { Setting } from "./generated";

/** Stands for a stored secret. Sent back, it leaves the secret as it is. */
export const MASK = "********";

/** A setting's value as a person would type it. */
export function asTyped(setting: Pick<Setting, "value"> | undefined): string {
  const value = setting?.value ?? "";
  if (typeof value !== "object") return String(value);
  if (Object.keys(value).length === 0) return "";
  return Array.isArray(value) ? value.join(", ") : JSON.stringify(value);
}

/** The core gives an environment as JSON, and its field takes one NAME=value a line. */
export function asVariables(setting: Setting | undefined): string {
  const variables: Record<string, string> = JSON.parse(asTyped(setting) || "{}");
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${value}`)
    .join("\n");
}

export function asList(setting: Setting | undefined): string[] {
  return Array.isArray(setting?.value) ? setting.value.map(String) : [];
}

export const named = (settings: Setting[] | undefined, key: string) =>
  settings?.find((setting) => setting.key === key);
