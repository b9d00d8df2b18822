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

/** An agent's words, as plain text. Only its code fences are set apart. */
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
          <p key={index}>{lines.join("\n").trim()}</p>
        ),
      )}
    </div>
  );
}
