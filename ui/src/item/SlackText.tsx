import { Fragment, type ReactNode } from "react";
import type { Markup } from "../api/generated";
import { Found } from "../parts/Found";
import { Link } from "../parts/Link";
import styles from "./SlackText.module.css";

/** Slack's text is untrusted: it is drawn from parsed nodes, and never becomes HTML. */
export function SlackText({ markup }: { markup: Markup[] }) {
  return (
    <div className={styles.text} dir="auto">
      {drawAll(markup)}
    </div>
  );
}

function drawAll(nodes: Markup[]): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: a node has no identity but its place
  return nodes.map((node, index) => <Fragment key={index}>{draw(node, nodes[index - 1])}</Fragment>);
}

function draw(node: Markup, before: Markup | undefined): ReactNode {
  switch (node.type) {
    case "text":
      // A block ends its line by itself.
      return (
        <Found
          text={
            before?.type === "quote" || before?.type === "code_block"
              ? node.text.replace(/^\n/, "")
              : node.text
          }
        />
      );
    case "bold":
      return <strong>{drawAll(node.children)}</strong>;
    case "italic":
      return <em>{drawAll(node.children)}</em>;
    case "strike":
      return <s>{drawAll(node.children)}</s>;
    case "quote":
      return <blockquote>{drawAll(node.children)}</blockquote>;
    case "code":
      return (
        <code>
          <Found text={node.text} />
        </code>
      );
    case "code_block":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise
        <pre dir="ltr" tabIndex={0} data-scrolls>
          <Found text={node.text} />
        </pre>
      );
    case "link":
      return <Link url={node.url}>{node.label || node.url}</Link>;
    case "mention":
    case "broadcast":
      return <bdi className={styles.name}>@{node.name}</bdi>;
    case "channel":
      return <bdi className={styles.name}>#{node.name}</bdi>;
    case "emoji":
      return <span title={`:${node.name}:`}>{node.glyph ?? `:${node.name}:`}</span>;
  }
}
