import "./base.css";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { rest } from "./api/changes";
import type { Board, Overview } from "./api/generated";
import { boardQuery, cache, overviewQuery } from "./api/queries";
import { loadTheRest } from "./later/standIns";
import { restoreZoom } from "./shell/zoom";

/** All is read a second time, in case it changed before the window listened. That can wait. */
const REST_AT_START_MS = 1000;

/** Draws the window from the first answers, which are on their way. */
export function main(first: { overview: Promise<Overview>; board: Promise<Board> }) {
  const answered = Promise.all([
    cache.prefetchQuery({ ...overviewQuery, queryFn: () => first.overview }),
    cache.prefetchQuery({ ...boardQuery, queryFn: () => first.board }),
  ]);
  rest(REST_AT_START_MS);
  restoreZoom();

  // The webview's own menu offers Back and Reload. It is of use only for text.
  document.addEventListener("contextmenu", (event) => {
    const onField = event.target instanceof Element && event.target.matches("input, textarea");
    if (import.meta.env.PROD && !onField && getSelection()?.isCollapsed) event.preventDefault();
  });

  const root = document.getElementById("root");
  if (root) createRoot(root).render(<App />);
  answered.then(nextFrame).then(nextFrame).then(loadTheRest);
}

const nextFrame = () => new Promise(requestAnimationFrame);
