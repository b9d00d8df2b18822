import { Paperclip } from "lucide-react";
import type { Post } from "../api/generated";
import { Tag } from "../parts/notes";
import { inFull, moment, useNow } from "../parts/time";
import styles from "./Message.module.css";
import { SlackText } from "./SlackText";

/** `mark` singles the message out, with a word on why. */
export function Message({ post, mark }: { post: Post; mark?: string }) {
  const now = useNow();
  const name = post.by_owner ? "You" : post.user_name || post.user;
  return (
    <article className={styles.message} data-ts={post.ts} data-marked={mark}>
      <header>
        <span className={styles.avatar} data-own={post.by_owner || undefined} aria-hidden>
          {/[\p{L}\p{N}]/u.exec(name)?.[0]}
        </span>
        <strong dir="auto">{name}</strong>
        {post.is_bot && <Tag>Bot</Tag>}
        <time dateTime={post.posted_at} title={inFull(post.posted_at)}>
          {moment(post.posted_at, now)}
          {post.deleted ? " · deleted in Slack" : post.edited && " · edited"}
        </time>
        {mark && <em>{mark}</em>}
      </header>
      <SlackText markup={post.markup} />
      {post.files.length + post.reactions.length > 0 && (
        <ul className={styles.extras}>
          {post.files.map((file) => (
            <li key={file.id + file.name} title={file.name}>
              <Paperclip aria-hidden />
              <bdi>{file.name || "File"}</bdi>
            </li>
          ))}
          {post.reactions.map(({ name, glyph, count }) => (
            <li key={name} title={`:${name}:`}>
              <bdi>{glyph ?? `:${name}:`}</bdi> {count}
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}
