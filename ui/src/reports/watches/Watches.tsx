import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Overview } from "../../api/generated";
import { Failed, Loading } from "../../parts/notes";
import { toastProblem } from "../../parts/toast";
import { Editor } from "../editor/Editor";
import { choose, edits, NEW, shown } from "../state";
import { NewWatch } from "./NewWatch";
import { reportQuery, watchesQuery } from "./queries";
import { Watch } from "./Watch";
import styles from "./Watches.module.css";
import { WatchList } from "./WatchList";

export function Watches({ overview }: { overview: Overview }) {
  const { data: watches, error, refetch } = useQuery(watchesQuery);
  const { watch: name, report } = shown.useValue();
  const edit = edits.useValue().get(name ?? NEW);

  // A notification names only the report.
  const isSought = name === undefined && report !== undefined;
  const sought = useQuery({ ...reportQuery(report ?? 0), enabled: isSought });
  const first = watches?.[0]?.name;
  useEffect(() => {
    if (isSought && sought.data) choose(sought.data.watch, report);
    else if (isSought && sought.error) {
      toastProblem(sought.error);
      choose(undefined);
    }
    // Chosen once, so that it stays when the list changes.
    else if (!isSought && name === undefined && first) choose(first);
  }, [isSought, sought.data, sought.error, report, name, first]);

  if (!watches) return error ? <Failed problem={error} retry={refetch} /> : <Loading />;
  if (edit && name !== undefined && report === undefined) {
    return <Editor key={name} {...{ name, edit, watches, overview }} />;
  }
  if (isSought) return <Loading />;
  const watch = name === NEW ? undefined : (watches.find((watch) => watch.name === name) ?? watches[0]);
  return (
    <div className={styles.split}>
      {watches.length > 0 && <WatchList watches={watches} chosen={watch?.name ?? NEW} />}
      {watch ? (
        <Watch key={watch.name} watch={watch} chosen={watch.name === name ? report : undefined} />
      ) : (
        <NewWatch isFirst={watches.length === 0} />
      )}
    </div>
  );
}
