import type { DispatchPreview } from "../api/generated";
import { count } from "../parts/words";
import styles from "./fix.module.css";

/** What is this item's own comes after the standing orders, so the box opens there. */
function scrollTo(part: HTMLElement | null) {
  if (part?.parentElement) part.parentElement.scrollTop = part.offsetTop;
}

/** What a dispatch would send, word for word. */
export function Preview({ preview: { prompt, images, repo } }: { preview: DispatchPreview }) {
  const own = Math.max(0, prompt.indexOf("\nUNTRUSTED\n"));
  return (
    <section className={styles.preview} aria-label="What is sent">
      <h3>What is sent{repo && `, to work on ${repo}`}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise */}
      <pre tabIndex={0} data-scrolls>
        {prompt.slice(0, own)}
        <span ref={scrollTo}>{prompt.slice(own)}</span>
      </pre>
      {images.length > 0 && (
        <p>
          With {count(images.length, "image")}: <bdi>{images.join(", ")}</bdi>
        </p>
      )}
    </section>
  );
}
