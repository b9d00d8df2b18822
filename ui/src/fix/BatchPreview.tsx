import { useQuery } from "@tanstack/react-query";
import type { FixBatch } from "../api/generated";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { previewQuery } from "./dispatch";
import { Hindrance } from "./Hindrance";
import { Preview } from "./Preview";

export function BatchPreview({ keys }: Pick<FixBatch, "keys">) {
  const { data: preview, error, refetch } = useQuery(previewQuery({ keys }));
  if (!preview) return <Problem problem={error} retry={refetch} />;
  return (
    <div className={page.stack}>
      <Hindrance preview={preview} />
      <Preview preview={preview} />
    </div>
  );
}
