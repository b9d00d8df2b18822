// Runs in the page, after axe-core. `audit()` resolves to the faults of what is on the screen.

const frame = () => new Promise(requestAnimationFrame);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const squeezed = (text) => text.replace(/\s+/g, "");

async function findings(theme, options) {
  // A toast that is fading in has not got its contrast yet.
  const ends = ({ effect }) => effect.getComputedTiming().endTime < Infinity;
  for (const animation of document.getAnimations().filter(ends)) animation.finish();
  const { violations } = await window.axe.run({ ...options, resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${theme}: ${id}: ${node.html} ${node.failureSummary}`));
}

/** The desktop is light, so the page's own dark rules are switched on. Only colours differ. */
async function findingsInTheDark() {
  const rules = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => /prefers-color-scheme: ?dark/.test(rule.media?.mediaText));
  if (rules.length === 0) return ["dark: the page has no dark theme"];
  const show = (media, scheme) => {
    for (const rule of rules) rule.media.mediaText = media;
    document.documentElement.style.colorScheme = scheme;
  };
  show("all", "dark");
  const found = await findings("dark", { runOnly: ["color-contrast", "link-in-text-block"] });
  show("(prefers-color-scheme: dark)", "");
  return found;
}

const controlsIn = (root) =>
  all("button, summary, a[href], input, select, textarea", root).filter(
    (control) =>
      control.checkVisibility({ visibilityProperty: true }) && !control.matches(":disabled, [aria-disabled]"),
  );

/** Tab passes over the rows of a list, which `j` and `k` or the arrows walk. */
const isWalked = (control) =>
  control.matches("[data-key]:not([data-cursor]) *, [data-key] [type=checkbox], [aria-label=Channels] li *");

const withoutKeys = (controls) =>
  controls
    .filter((control) => control.tabIndex < 0 && !isWalked(control))
    .map((control) => `no key reaches ${control.outerHTML}`);

/** Opens the palette, which must list each control by its name or its command, and a link by its address. */
async function notInThePalette(controls) {
  const wanted = controls
    .filter((control) => !isWalked(control))
    .map((control) => ({
      html: control.outerHTML,
      command: control.dataset.command,
      // biome-ignore lint/performance/useDomNodeTextContent: hidden words are no part of a name
      name: squeezed(control.href || control.ariaLabel || (control.labels?.[0] ?? control).innerText),
      control,
    }));
  const key = { key: "k", code: "KeyK", ctrlKey: true, bubbles: true, cancelable: true };
  document.body.dispatchEvent(new KeyboardEvent("keydown", key));
  while (!document.querySelector("dialog[open] [role=option]")) await frame();
  const options = all("dialog [role=option]");
  const faults = wanted
    // The screen is live, and a control may have gone or changed meanwhile.
    .filter(({ control, html }) => control.isConnected && control.outerHTML === html)
    .filter(({ command }) => !command || !options.some((option) => option.dataset.command === command))
    .filter(({ name }) => !options.some((option) => squeezed(option.textContent).includes(name)))
    .map(({ html }) => `the palette lacks ${html}`);
  document.querySelector("dialog input").dispatchEvent(new KeyboardEvent("keydown", key));
  while (document.querySelector("dialog")) await frame();
  return faults;
}

window.audit = async () => {
  while (document.querySelector("[aria-label=Loading]")) await frame();
  const faults = [...(await findings("light")), ...(await findingsInTheDark())];
  // A dialog has the keyboard to itself, and the palette does not open over it.
  const dialog = all("dialog[open]").at(-1);
  const controls = controlsIn(dialog ?? document);
  return [...faults, ...withoutKeys(controls), ...(dialog ? [] : await notInThePalette(controls))];
};
