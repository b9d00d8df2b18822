import type { DispatchPreview } from "../api/generated";
import { count } from "../parts/words";
import styles from "./fix.module.css";

/** What a dispatch would send, word for word. */
export function Preview({ preview: { prompt, images, repo } }: { preview: DispatchPreview }) {
  return (
    <section className={styles.preview} aria-label="What is sent">
      <h3>What is sent{repo && `, to work on ${repo}`}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets no key scroll it otherwise */}
      <pre tabIndex={0} data-scrolls>
        {prompt}
      </pre>
      {images.length > 0 && (
        <p>
          With {count(images.length, "image")}: <bdi>{images.join(", ")}</bdi>
        </p>
      )}
    </section>
  );
}
