import styles from "./Transcript.module.css";

/** Controls, direction marks, fillers, and spaces that a shell does not take for one. */
const UNSEEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const codeOf = (character: string) =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Text that a machine will act on: in the order in which it is read, and with nothing in it hidden. */
export function Verbatim({ text }: { text: string }) {
  return (
    <bdo dir="ltr">
      {text.split(UNSEEN).map((part, index) =>
        index % 2 === 1 ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
          <mark key={index} className={styles.unseen} title="A character that cannot be seen">
            {codeOf(part)}
          </mark>
        ) : (
          part
        ),
      )}
    </bdo>
  );
}
