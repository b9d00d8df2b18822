import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Detail } from "../api/generated";
import { useChange } from "../api/queries";
import { useFailure } from "../item/acts";
import { starting } from "../item/asks";
import { Checkbox } from "../parts/inputs";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { DispatchButton } from "./DispatchButton";
import { dispatch, previewQuery, useCanDispatch } from "./dispatch";
import styles from "./fix.module.css";
import { Hindrance } from "./Hindrance";
import { Preview } from "./Preview";

/** A hand-off that waits to be dispatched. A row has its own button for that. */
export function ReadyFix({ detail: { key, is_excluded }, onRow }: { detail: Detail; onRow?: boolean }) {
  const { data: preview, error, refetch } = useQuery(previewQuery({ keys: [key] }));
  const exclude = useChange((excluded: boolean) => call("exclude_from_batch", { key, excluded }));
  const hasAgent = useCanDispatch();
  const pending = starting.useValue().includes(key);
  const refusal = useFailure(key)?.problem;
  return (
    <div className={styles.ready}>
      <Problem problem={error} retry={refetch} />
      {preview && (
        <Hindrance preview={preview} told={onRow && refusal?.message === preview.hindrance?.message} />
      )}
      {preview && <Preview preview={preview} />}
      {hasAgent && (
        <div className={page.inline}>
          {!onRow && (
            <DispatchButton
              small
              look="primary"
              disabled={!preview || !!preview.hindrance}
              busy={pending}
              run={() => dispatch(key)}
            >
              Dispatch fix
            </DispatchButton>
          )}
          <Checkbox
            checked={exclude.isPending ? exclude.variables : is_excluded}
            onChange={(event) => exclude.mutate(event.target.checked)}
          >
            Exclude from batch
          </Checkbox>
        </div>
      )}
      <Problem problem={exclude.error} />
    </div>
  );
}
