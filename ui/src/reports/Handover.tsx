import { useQuery } from "@tanstack/react-query";
import { Copy, RefreshCw } from "lucide-react";
import { call } from "../api/client";
import { Button } from "../parts/Button";
import { copy } from "../parts/copy";
import { Failed, Loading, Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { moment, useNow } from "../parts/time";
import { Markdown } from "./Markdown";
import { onOpening } from "./onOpening";
import styles from "./Reports.module.css";
import { Scroller } from "./Scroller";

export function Handover() {
  const { data, error, refetch, isFetching, dataUpdatedAt } = useQuery({
    queryKey: ["handover"],
    queryFn: () => call("handover", {}),
    ...onOpening,
  });
  const now = useNow();
  if (!data) return error ? <Failed problem={error} retry={refetch} /> : <Loading />;
  return (
    <Scroller label="Handover" className={styles.column}>
      <div className={styles.bar}>
        <p className={page.muted}>For whoever takes over. As of {moment(new Date(dataUpdatedAt), now)}.</p>
        <Button icon={RefreshCw} busy={isFetching} onClick={() => refetch()}>
          Refresh
        </Button>
        <Button look="primary" icon={Copy} onClick={() => copy(data.markdown)}>
          Copy
        </Button>
      </div>
      <Problem problem={error} retry={refetch} />
      <Markdown text={data.markdown} />
    </Scroller>
  );
}
