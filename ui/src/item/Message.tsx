import { Paperclip } from "lucide-react";
import type { Detail, Markup, Post } from "../api/generated";
import { Link } from "../parts/Link";
import { Hint, Tag } from "../parts/notes";
import { inFull, moment, useNow } from "../parts/time";
import { Attachment, isMedia } from "./Attachment";
import styles from "./Message.module.css";
import { SlackText } from "./SlackText";

export const RESOLVED_HERE = "Looks resolved here";

type Props = {
  post: Post;
  /** The item that it belongs to. With it, images and recordings are shown; without, only named. */
  item?: Detail;
  /** Singles the message out, with a word on why. */
  mark?: string;
  /** It is a reply to the message above. */
  nested?: boolean;
};

export function Message({ post, item, mark, nested }: Props) {
  const media = item && !post.deleted ? post.files.filter(isMedia) : [];
  const shown = item?.cannot_show_files ? [] : media;
  const named = post.files.filter((file) => !shown.includes(file));
  const now = useNow();
  const name = post.by_owner ? "You" : post.user_name || post.user;
  return (
    <article className={styles.message} data-ts={post.ts} data-marked={mark} data-nested={nested}>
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
      <SlackText markup={withoutFileNames(post)} />
      {item && shown.map((file) => <Attachment key={file.id} item={item} file={file} />)}
      {named.length + post.reactions.length > 0 && (
        <ul className={styles.extras}>
          {named.map((file) => (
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
      {item?.cannot_show_files && media.length > 0 && (
        <p className={styles.withheld}>
          Files cannot be shown here. <Hint text={item.cannot_show_files} />{" "}
          {item.permalink && <Link url={item.permalink}>Open in Slack</Link>}
        </p>
      )}
    </article>
  );
}

/** The core ends the text with its files’ names, for search and triage. Here each file has its own label. */
function withoutFileNames({ markup, files }: Post): Markup[] {
  const last = markup.at(-1);
  if (last?.type !== "text" || files.length === 0) return markup;
  const lines = last.text.split("\n");
  const names = files.map(({ name }) => name);
  const end = lines.findLastIndex((line) => !names.includes(line)) + 1;
  return [...markup.slice(0, -1), { type: "text", text: lines.slice(0, end).join("\n") }];
}
