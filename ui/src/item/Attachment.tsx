import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useEffect, useState } from "react";
import { useInView } from "react-intersection-observer";
import { call } from "../api/client";
import type { Attachment as Fetched, Item, ItemKey, RadarError, SlackFile } from "../api/generated";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Link } from "../parts/Link";
import { Problem } from "../parts/notes";
import styles from "./Attachment.module.css";

export const isMedia = ({ id, mimetype }: SlackFile) => id !== "" && /^(image|audio|video)\//i.test(mimetype);

const undecodable: RadarError = {
  code: "unsupported",
  message: "This system cannot show the file.",
  hint: "It may be damaged, or in a format that needs a codec.",
};

/** An image is fetched when it comes into view, a recording on a click. */
export function Attachment({ item, file }: { item: Item; file: SlackFile }) {
  const kind = file.mimetype.toLowerCase().split("/")[0];
  const name = file.name || "File";
  const { ref, inView } = useInView({ triggerOnce: true, skip: kind !== "image" });
  const [clicked, setClicked] = useState(false);
  const [broken, setBroken] = useState(false);
  const { url, error, retry } = useFile(item.key, file.id, inView || clicked);
  const problem = broken ? undecodable : error;
  const onError = () => setBroken(true);
  const Player = kind === "video" ? "video" : "audio";

  return (
    <figure ref={ref} className={styles.attachment} aria-label={name}>
      {problem ? (
        <Problem problem={problem} retry={isLasting(problem) ? undefined : retry} />
      ) : kind === "image" ? (
        <Picture url={url} name={name} onError={onError} />
      ) : url ? (
        <Player src={url} controls autoPlay onError={onError} />
      ) : (
        <Button icon={Play} busy={clicked} onClick={() => setClicked(true)}>
          {clicked ? "Fetching…" : "Play the recording"}
        </Button>
      )}
      <figcaption>
        <bdi title={name}>{name}</bdi>
        {problem && item.permalink && <Link url={item.permalink}>Open in Slack</Link>}
      </figcaption>
    </figure>
  );
}

const isLasting = ({ code }: RadarError) => code === "unsupported" || code === "not_found";

function Picture({ url, name, onError }: { url?: string; name: string; onError: () => void }) {
  const [enlarged, setEnlarged] = useState(false);
  if (!url) return <p className={styles.frame}>Fetching the image…</p>;
  return (
    <>
      <button type="button" className={styles.frame} title="Enlarge" onClick={() => setEnlarged(true)}>
        <img src={url} alt={name} draggable={false} onError={onError} />
      </button>
      {enlarged && (
        <Dialog title={name} width={1000} onClose={() => setEnlarged(false)}>
          <img className={styles.enlarged} src={url} alt={name} draggable={false} />
        </Dialog>
      )}
    </>
  );
}

/** The file’s bytes under a blob address. Both are let go when the caller leaves the page. */
function useFile(key: ItemKey, file: string, enabled: boolean) {
  const { data, error, refetch } = useQuery({
    queryKey: ["attachment", key, file],
    queryFn: () => call("attachment", { key, file }).then(toBlob),
    enabled,
    meta: { onDemand: true },
    gcTime: 0,
  });
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!data) return;
    const made = URL.createObjectURL(data);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [data]);
  return { url, error, retry: refetch };
}

function toBlob({ mimetype, base64 }: Fetched): Blob {
  const text = atob(base64);
  // `Uint8Array.from` would first make a list of every byte.
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Blob([bytes], { type: mimetype });
}
