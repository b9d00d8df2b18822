import type { Setting } from "../api/generated";

/** A setting's value as a person would type it. */
export function asTyped(setting: Pick<Setting, "value"> | undefined): string {
  const value = setting?.value ?? "";
  if (typeof value !== "object") return String(value);
  if (Object.keys(value).length === 0) return "";
  return Array.isArray(value) ? value.join(", ") : JSON.stringify(value);
}

export function asList(setting: Setting | undefined): string[] {
  return Array.isArray(setting?.value) ? setting.value.map(String) : [];
}

export const named = (settings: Setting[] | undefined, key: string) =>
  settings?.find((setting) => setting.key === key);
