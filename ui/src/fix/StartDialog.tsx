import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Detail } from "../api/generated";
import { Button } from "../parts/Button";
import { Dialog } from "../parts/Dialog";
import { Select } from "../parts/inputs";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { openSession } from "../shell/place";
import { DispatchButton } from "./DispatchButton";
import { previewQuery, startSession } from "./dispatch";
import { Hindrance } from "./Hindrance";
import { Preview } from "./Preview";

/** A session with no hand-off. No row has shown what it would send, so this does. */
export function StartDialog({ detail: { key, summary }, onClose }: { detail: Detail; onClose: () => void }) {
  const [chosen, setChosen] = useState("");
  const unchosen = useQuery(previewQuery({ keys: [key] })).data;
  const repos = unchosen?.repo === null ? unchosen.repos : [];
  const repo = repos.length === 1 ? repos[0] : repos.find((it) => it === chosen);
  const request = { keys: [key], ...(repo && { repo }) };
  const {
    data: preview,
    error,
    refetch,
    isPlaceholderData,
  } = useQuery({ ...previewQuery(request), placeholderData: keepPreviousData });
  const start = useMutation({ mutationFn: () => startSession(request) });
  const mustChoose = repos.length > 1 && !repo;
  const isReady = preview && !preview.hindrance && !mustChoose && !isPlaceholderData;

  return (
    <Dialog title="Start a session" width={600} onClose={onClose}>
      <div className={page.stack}>
        <strong dir="auto">{summary}</strong>
        {repos.length > 1 && (
          <Select
            aria-label="Repository"
            value={repo ?? ""}
            options={{ "": "Choose a repository", ...Object.fromEntries(repos.map((it) => [it, it])) }}
            onChange={setChosen}
          />
        )}
        <Problem problem={error} retry={refetch} />
        {preview && !mustChoose && !isPlaceholderData && <Hindrance preview={preview} />}
        {preview && <Preview preview={preview} />}
        <Problem problem={start.error} />
        <div className={page.inline}>
          <DispatchButton
            look="primary"
            data-autofocus
            busy={!isReady || start.isPending}
            run={() =>
              start.mutate(undefined, { onSuccess: (session) => session && openSession(session.id) })
            }
          >
            Start session
          </DispatchButton>
          <Button onClick={onClose}>Cancel</Button>
        </div>
      </div>
    </Dialog>
  );
}
