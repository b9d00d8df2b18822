import type { Time, Usage } from "../api/generated";
import { figure } from "./locale";

const usd = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });

/** What cost something never reads as nothing. */
export const dollars = (amount: number) =>
  amount > 0 && amount < 0.005 ? `<${usd.format(0.01)}` : usd.format(amount);

export const tokens = ({ input_tokens, output_tokens }: Usage) =>
  `${figure(input_tokens)} tokens in, ${figure(output_tokens)} out`;

/** Such as "8s" or "2m 5s". */
export function duration(from: Time, until: Time): string {
  const seconds = Math.max(1, Math.round((Date.parse(until) - Date.parse(from)) / 1000));
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}
