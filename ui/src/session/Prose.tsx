import styles from "./Transcript.module.css";

type Block = { fence: string | undefined; lines: string[] };

/** A fence that is not closed yet runs to the end, as it does while the text streams in. */
function blocksOf(text: string): Block[] {
  let block: Block = { fence: undefined, lines: [] };
  const blocks = [block];
  for (const line of text.split("\n")) {
    const [, fence, rest = ""] = /^\s*(`{3,})([^`]*)$/.exec(line) ?? [];
    const closes = block.fence && fence?.startsWith(block.fence) && rest.trim() === "";
    if (closes || (fence && !block.fence)) {
      block = { fence: closes ? undefined : fence, lines: [] };
      blocks.push(block);
    } else block.lines.push(line);
  }
  return blocks.filter(({ lines }) => lines.some((line) => line.trim() !== ""));
}

const EMPHASIS = /(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+$)/m;

/** Splitting leaves each match at an odd place. */
function emphasized(text: string) {
  return text.split(EMPHASIS).map((part, index) => {
    if (index % 2 === 0) return part;
    const Mark = part.startsWith("`") ? "code" : "strong";
    // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
    return <Mark key={index}>{part.replace(/^(?:`|\*\*|#+ )|(?:`|\*\*)$/g, "")}</Mark>;
  });
}

/** An agent's words. Of Markdown it takes only code, bold and headings: no link, image or HTML. */
export function Prose({ text }: { text: string }) {
  return (
    <div className={styles.prose}>
      {blocksOf(text).map(({ fence, lines }, index) =>
        fence ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: a block has no identity but its place
          <pre key={index} className={styles.code}>
            {lines.join("\n")}
          </pre>
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: as above
          <p key={index}>{emphasized(lines.join("\n").trim())}</p>
        ),
      )}
    </div>
  );
}
