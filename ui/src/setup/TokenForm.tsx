import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { aboutQuery } from "../api/queries";
import { named } from "../api/settings";
import { Fold } from "../parts/Fold";
import { Select } from "../parts/inputs";
import { Labelled } from "../parts/Labelled";
import { Link } from "../parts/Link";
import { Caution } from "../parts/notes";
import styles from "./Setup.module.css";
import { type Attempt, MemberId, SourceForm, useFields } from "./SourceForm";

const kinds = { xoxp: "User token (recommended)", xoxb: "Bot token", xoxc: "Browser session (unsupported)" };
type Kind = keyof typeof kinds;

export function TokenForm({ attempt, autoFocus }: { attempt: Attempt; autoFocus: boolean }) {
  const fields = useFields(attempt.settings, { slack_token: "", slack_cookie: "" });
  const [chosen, setChosen] = useState<Kind>(
    named(attempt.settings, "slack_cookie")?.value ? "xoxc" : "xoxp",
  );
  const [token, cookie] = [fields.read("slack_token"), fields.read("slack_cookie")];
  // A pasted token says what it is.
  const pasted = /xox[pbc](?=-)/.exec(token)?.[0] as Kind | undefined;
  const kind = pasted ?? chosen;
  const filled = token.trim() !== "" && (kind !== "xoxc" || cookie.trim() !== "");
  const values = {
    ...fields.changed("slack_api_url", "slack_user_id"),
    slack_token: token,
    slack_cookie: kind === "xoxc" ? cookie : "",
  };

  return (
    <SourceForm attempt={attempt} values={filled && values}>
      <Select
        aria-label="Kind of token"
        value={kind}
        options={kinds}
        disabled={!!pasted}
        onChange={setChosen}
      />
      <Steps kind={kind} />
      <Labelled
        label="Token"
        type="password"
        placeholder={`${kind}-…`}
        autoFocus={autoFocus}
        {...fields.field("slack_token")}
      />
      {kind === "xoxc" && (
        <Labelled label="Cookie" type="password" placeholder="xoxd-…" {...fields.field("slack_cookie")} />
      )}
      {kind === "xoxb" && <MemberId fields={fields} />}
      <Fold title="Advanced">
        <Labelled
          label="Slack API address"
          help="Where the token is sent."
          {...fields.field("slack_api_url")}
        />
      </Fold>
    </SourceForm>
  );
}

function Steps({ kind }: { kind: Kind }) {
  const about = useQuery(aboutQuery).data;
  switch (kind) {
    case "xoxp":
      return (
        <ol className={styles.steps}>
          <li>
            {about && <Link url={about.create_app_url}>Create your own Slack app</Link>}. The form is filled
            in.
          </li>
          <li>On its page, choose Install to Workspace.</li>
          <li>Under OAuth &amp; Permissions, copy the User OAuth Token.</li>
        </ol>
      );
    case "xoxb":
      return (
        <>
          <ol className={styles.steps}>
            <li>In Slack, invite your app’s bot to each channel.</li>
            <li>Under OAuth &amp; Permissions, copy the Bot User OAuth Token.</li>
          </ol>
          <p>A bot cannot read your DMs or search for mentions, and replies carry its name.</p>
        </>
      );
    case "xoxc":
      return (
        <>
          <Caution>
            <strong>Slack does not support this.</strong> It may end the session or alert an admin. The token
            and cookie can do all that you can do in Slack.
          </Caution>
          <ol className={styles.steps}>
            <li>Open Slack in a browser, and then the developer tools.</li>
            <li>
              Under Network, copy the <code>token</code> that a call to <code>/api/</code> sends.
            </li>
            <li>
              Under Cookies, copy the value of <code>d</code>.
            </li>
          </ol>
        </>
      );
  }
}
