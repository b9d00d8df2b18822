import { Labelled } from "../parts/Labelled";
import { type Attempt, MemberId, SourceForm, useFields } from "./SourceForm";
import { choose } from "./sources";

export function SlacrawlForm({ attempt }: { attempt: Attempt }) {
  const fields = useFields(attempt.settings);
  const path = fields.read("slacrawl_db");
  const values = choose("slacrawl_db", { slacrawl_db: path, ...fields.changed("slack_user_id") });
  return (
    <SourceForm attempt={attempt} values={path.trim() !== "" && values}>
      <p>
        Follows the copy of Slack that slacrawl keeps, and never writes to it. The Board is as fresh as its
        last sync, and you reply in Slack.
      </p>
      <Labelled label="Database" placeholder="~/.slacrawl/slacrawl.db" {...fields.field("slacrawl_db")} />
      <MemberId fields={fields} />
    </SourceForm>
  );
}
