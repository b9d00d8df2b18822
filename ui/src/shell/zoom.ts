import { getCurrentWebview } from "@tauri-apps/api/webview";
import { asProblem } from "../api/client";
import { onDesktop } from "../api/desktop";
import { toast, toastProblem } from "../parts/toast";

const PERCENTS = [80, 90, 100, 110, 125, 150, 175, 200];
const USUAL = 100;
/** Each opening makes a new window, which must come back at the same size. */
const STORED_AS = "zoom";

const stored = () => PERCENTS.find((it) => String(it) === localStorage.getItem(STORED_AS)) ?? USUAL;

const apply = (percent: number) =>
  getCurrentWebview()
    .setZoom(percent / 100)
    .catch((thrown) => toastProblem(asProblem(thrown)));

function zoomTo(percent: number) {
  localStorage.setItem(STORED_AS, String(percent));
  toast.set({ text: `Zoom ${percent}%` });
  apply(percent);
}

const step = (by: 1 | -1) => zoomTo(PERCENTS[PERCENTS.indexOf(stored()) + by] ?? stored());

export const zoomIn = () => step(1);
export const zoomOut = () => step(-1);
export const resetZoom = () => zoomTo(USUAL);

export function restoreZoom() {
  if (onDesktop() && stored() !== USUAL) apply(stored());
}
