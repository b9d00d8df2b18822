const PAGE_CHARS = 20_000;

/** Cuts Markdown between blocks, so that only what is on show has to be parsed and drawn. */
export function pagesOf(text: string): string[] {
  const pages: string[] = [];
  let page = "";
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const isBetweenBlocks = !fence && /^(#|$)/.test(line);
    // One list or block of code can be the whole text.
    if (page.length > (isBetweenBlocks ? PAGE_CHARS : 2 * PAGE_CHARS)) {
      pages.push(page);
      page = fence ? `${fence}\n` : "";
    }
    page += `${line}\n`;
    const mark = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && line.trim() === mark) fence = undefined;
  }
  return page.trim() === "" ? pages : [...pages, page];
}
