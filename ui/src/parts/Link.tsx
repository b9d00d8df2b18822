import type { MouseEvent, ReactNode } from "react";
import { openLink } from "../api/desktop";
import { toastProblem } from "./toast";

export const openOutside = (url: string) => openLink(url).catch(toastProblem);

/** A link that opens in the browser and never in this window. Its tooltip is where it really leads. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  if (!/^(https?|mailto):/i.test(url)) return children;
  function open(event: MouseEvent) {
    event.preventDefault();
    if (event.button <= 1) openOutside(url);
  }
  return (
    <a href={url} title={url} rel="noreferrer" draggable={false} onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}
