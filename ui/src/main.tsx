import "./base.css";
import { createRoot } from "react-dom/client";
import { App } from "./App";

// The webview's own menu offers Back and Reload. It is of use only for text.
document.addEventListener("contextmenu", (event) => {
  const onField = event.target instanceof Element && event.target.matches("input, textarea");
  if (import.meta.env.PROD && !onField && getSelection()?.isCollapsed) event.preventDefault();
});

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
