// The controls on the screen, which the palette offers beside the commands. So none can be left out of it.

import type { CommandId } from "./registry";

export type Control = {
  element: HTMLElement;
  name: string;
  /** The part of the screen that it stands in: the nearest `data-where` or `aria-label`. */
  where: string;
  /** Choosing it only takes the focus there. */
  isFocusOnly: boolean;
};

const CONTROLS = "button, summary, a[href], input, select, textarea";
/** Fields, and what posts, starts an agent or answers one: that is done in view of what it concerns. */
const FOCUS_ONLY = "input, select, textarea, [data-command=send], [data-command=dispatch], [data-card] *";

/** All that Tab reaches or a closed fold holds, less the buttons of the commands that are `listed` already. */
export function controlsOnScreen(listed: CommandId[]): Control[] {
  return [...document.querySelectorAll<HTMLElement>(CONTROLS)]
    .filter((element) => isUsable(element) && !listed.some((id) => id === element.dataset.command))
    .map((element) => {
      const [name, where] = [nameOf(element), whereIs(element)];
      return { element, name, where: where === name ? "" : where, isFocusOnly: element.matches(FOCUS_ONLY) };
    });
}

export function operate({ element, isFocusOnly }: Control) {
  // A summary stands inside its own fold, which the click opens or closes.
  const outside = element.matches("summary") ? element.parentElement : element;
  for (let above = outside?.parentElement; above; above = above.parentElement) {
    if (above instanceof HTMLDetailsElement) above.open = true;
  }
  element.focus();
  if (!isFocusOnly) element.click();
}

function isUsable(element: HTMLElement): boolean {
  if (element.matches(":disabled, [aria-disabled], [tabindex='-1']")) return false;
  return getComputedStyle(element).visibility !== "hidden";
}

function nameOf(element: HTMLElement): string {
  // Anybody can write a link's label, and make it read like a command.
  if (element instanceof HTMLAnchorElement) return `Open the link ${element.href}`;
  const label = "labels" in element ? (element as HTMLInputElement).labels?.[0] : undefined;
  // biome-ignore lint/performance/useDomNodeTextContent: only it parts the words of neighbouring elements
  const { innerText, textContent } = label ?? element;
  const name = element.getAttribute("aria-label") || innerText || textContent || element.title;
  return name.replace(/\s+/g, " ").trim();
}

function whereIs(element: HTMLElement): string {
  const part = element.parentElement?.closest<HTMLElement>("[data-where], [aria-label]");
  return part?.dataset.where ?? part?.getAttribute("aria-label") ?? "";
}
