import { useQuery } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import type { DispatchPreview } from "../api/generated";
import { settingsQuery, useChangeSettings } from "../api/queries";
import { asTyped, named } from "../api/settings";
import { Button } from "../parts/Button";
import { Fold } from "../parts/Fold";
import { Input } from "../parts/inputs";
import { Caution, Hint, Problem } from "../parts/notes";
import { showSessionSettings } from "../shell/place";
import { useCanDispatch } from "./dispatch";
import styles from "./fix.module.css";

/** Why a dispatch cannot be made, and the way to mend that. With `told`, the cause is on show already. */
export function Hindrance({
  preview: { hindrance, repo },
  told,
}: {
  preview: DispatchPreview;
  told?: boolean;
}) {
  const hasAgent = useCanDispatch();
  if (!hindrance) return null;
  return (
    <>
      {!told && (
        <Caution>
          {hindrance.message} <Hint text={hindrance.hint} />
        </Caution>
      )}
      {hasAgent ? (
        <Clone repo={repo} />
      ) : (
        <div>
          <Button small onClick={showSessionSettings}>
            Set up an agent
          </Button>
        </div>
      )}
    </>
  );
}

const isLineOf = (repo: string) => (line: string) => line.toLowerCase().startsWith(`${repo.toLowerCase()}=`);

function Clone({ repo }: { repo: string | null }) {
  const setting = named(useQuery(settingsQuery()).data, "clones");
  if (!setting) return null;
  const lines = asTyped(setting).split("\n").filter(Boolean);
  const form = <CloneForm repo={repo} lines={lines} />;
  if (repo ? !lines.some(isLineOf(repo)) : lines.length === 0) return form;
  return <Fold title={repo ? "Change the clone’s folder" : "Add a clone"}>{form}</Fold>;
}

function CloneForm({ repo, lines }: { repo: string | null; lines: string[] }) {
  const [typedRepo, setTypedRepo] = useState("");
  const [folder, setFolder] = useState("");
  const change = useChangeSettings();
  const name = repo ?? typedRepo.trim();
  const isWhole = name !== "" && folder.trim() !== "";

  function save(event: FormEvent) {
    event.preventDefault();
    const others = lines.filter((line) => !isLineOf(name)(line));
    if (isWhole) change.mutate({ clones: [...others, `${name}=${folder.trim()}`].join("\n") });
  }

  return (
    <form className={styles.clone} onSubmit={save}>
      {!repo && (
        <Input
          aria-label="Repository of the clone"
          placeholder="owner/name"
          value={typedRepo}
          onChange={(event) => setTypedRepo(event.target.value)}
        />
      )}
      <Input
        aria-label="Folder of the clone"
        placeholder={`The folder where ${repo ?? "it"} is cloned`}
        value={folder}
        onChange={(event) => setFolder(event.target.value)}
      />
      <Button type="submit" disabled={!isWhole} busy={change.isPending}>
        Save
      </Button>
      <Problem problem={change.error} />
    </form>
  );
}
