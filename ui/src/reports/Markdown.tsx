import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, Fragment, memo, type ReactNode, useMemo, useState } from "react";
import { Button } from "../parts/Button";
import { Link } from "../parts/Link";
import styles from "./Markdown.module.css";
import { pagesOf } from "./pages";

/** Drawn from parsed tokens. HTML in it stays text, and an image is its description. */
export function Markdown({ text }: { text: string }) {
  const pages = useMemo(() => pagesOf(text), [text]);
  const [shown, setShown] = useState(1);
  return (
    <div className={styles.markdown}>
      {pages.slice(0, shown).map((page, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a page has no identity but its place
        <OnePage key={index} text={page} />
      ))}
      {shown < pages.length && (
        <Button
          onClick={() => setShown(shown + 1)}
        >{`Show more (${shown} of ${pages.length} parts shown)`}</Button>
      )}
    </div>
  );
}

const OnePage = memo(({ text }: { text: string }) =>
  drawAll(new BoundedLexer({ gfm: true, breaks: true }).lex(text)),
);

const MOST_MARKS = 400;
const DEEPEST_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){20}/m;

/** Anybody can post what is quoted here, and the parser's time grows with the square of unpaired marks. */
class BoundedLexer extends Lexer {
  override lex(text: string) {
    if (!DEEPEST_NESTING.test(text)) return super.lex(text);
    return Object.assign([{ type: "code", raw: text, text }], { links: {} });
  }

  override inlineTokens(text: string, tokens: Token[] = []) {
    const marks = text.replace(/\\./g, "").match(/[*_~[`]/g)?.length ?? 0;
    if (marks <= MOST_MARKS) return super.inlineTokens(text, tokens);
    tokens.push({ type: "text", raw: text, text });
    return tokens;
  }
}

/** Parts have no identity but their place, and as arguments they need no keys. */
const inOrder = (parts: ReactNode[]) => createElement(Fragment, null, ...parts);
const drawAll = (tokens: Token[]): ReactNode => inOrder((tokens as MarkedToken[]).map(draw));

function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "heading":
      return createElement(`h${Math.min(token.depth + 1, 6)}`, { dir: "auto" }, drawAll(token.tokens));
    case "paragraph":
      return <p dir="auto">{drawAll(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, drawAll(token.tokens));
    case "list":
      return createElement(
        token.ordered ? "ol" : "ul",
        { start: token.start || undefined },
        drawAll(token.items),
      );
    case "list_item":
      return <li>{drawAll(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <table>
          <thead>{drawRow("th", token.header)}</thead>
          <tbody>{inOrder(token.rows.map((cells) => drawRow("td", cells)))}</tbody>
        </table>
      );
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      // The core unlinks what a model made up, and a bare address must not become a link again.
      if (!/^[[<]/.test(token.raw)) return token.raw;

      return <Link url={decoded(token.href)}>{drawAll(token.tokens)}</Link>;
    case "text":
      return token.tokens ? drawAll(token.tokens) : decoded(token.text);
    case "html":
      return token.block ? <p>{token.text}</p> : token.text;
    case "escape":
    case "image":
      return token.text;
    case "br":
    case "hr":
      return createElement(token.type);
    default:
      return null;
  }
}

const drawRow = (cell: "th" | "td", cells: Tokens.TableCell[]) =>
  createElement("tr", null, ...cells.map(({ tokens }) => createElement(cell, null, drawAll(tokens))));

const entities: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: "\u00a0",
};
const decoded = (text: string) =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (whole, name) => entities[name] ?? whole);
