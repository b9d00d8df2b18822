import { useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useState } from "react";
import { call } from "../api/client";
import { aboutQuery, overviewQuery, settingsQuery, useChange } from "../api/queries";
import { Button } from "../parts/Button";
import { Fold } from "../parts/Fold";
import { Link } from "../parts/Link";
import { Problem } from "../parts/notes";
import page from "../parts/page.module.css";
import { asList, asTyped, named } from "../settings/values";
import { setUp } from "../shell/place";
import { leaveSample } from "../shell/sample";
import { toast } from "../shell/toast";
import { Labelled } from "./Labelled";
import styles from "./Setup.module.css";

export function Connect() {
  const about = useQuery(aboutQuery).data;
  const settings = useQuery(settingsQuery).data;
  const [chosen, setChosen] = useState<boolean>();
  const source = useQuery(overviewQuery).data?.connections[0]?.source;
  const viaServer = chosen ?? source === "mcp";
  // Only what was typed for this kind of source is sent. The rest keeps its stored value.
  const [typed, setTyped] = useState<Record<string, string>>({});

  function field(key: string) {
    const setting = named(settings, key);
    return {
      name: key,
      value: typed[key] ?? (setting?.secret ? "" : asTyped(setting)),
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setTyped({ ...typed, [key]: target.value }),
    };
  }

  const connect = useChange(async () => {
    await leaveSample();
    // A token outranks a server, so choosing the server drops it.
    const values = viaServer ? { ...typed, slack_token: "", slack_cookie: "" } : typed;
    const status = await call("connect", { values });
    if (status.problem) throw status.problem;
    const hasChannels = asList(named(settings, "channels")).length > 0;
    if (hasChannels) toast.set({ text: `Connected to ${status.workspace_name ?? "Slack"}` });
    setUp(hasChannels ? undefined : "channels");
  });

  function choose(server: boolean) {
    if (server === viaServer) return;
    setChosen(server);
    setTyped({});
    connect.reset();
  }

  return (
    <form
      className={page.stack}
      onSubmit={(event) => {
        event.preventDefault();
        if (!connect.isPending) connect.mutate();
      }}
    >
      <header>
        <h1>Connect Slack</h1>
        <p>Slack Radar reads as you, and never marks anything as read.</p>
      </header>
      <fieldset className={styles.kinds} aria-label="Kind of connection">
        <Button aria-pressed={!viaServer} onClick={() => choose(false)}>
          With a token
        </Button>
        <Button aria-pressed={viaServer} onClick={() => choose(true)}>
          With an MCP server
        </Button>
      </fieldset>
      {viaServer ? (
        <>
          <Labelled
            label="MCP server"
            help="One program’s name or path. It is never run through a shell."
            {...field("slack_mcp_command")}
          />
          <Labelled
            label="Your member id"
            placeholder="U0123ABCD"
            help="Optional, but mentions of you go unseen if the server cannot tell who you are. In your Slack profile, choose Copy member ID."
            {...field("slack_user_id")}
          />
          <Fold title="Advanced">
            <div className={page.stack}>
              <Labelled
                label="MCP arguments"
                placeholder={'["--transport", "stdio"]'}
                {...field("slack_mcp_args")}
              />
              <Labelled
                label="MCP environment"
                placeholder={'{"NAME": "value"}'}
                {...field("slack_mcp_env")}
              />
            </div>
          </Fold>
        </>
      ) : (
        <>
          <ol className={styles.steps}>
            <li>
              {about && <Link url={about.create_app_url}>Create your own Slack app</Link>}. The form is filled
              in.
            </li>
            <li>On its page, choose Install to Workspace.</li>
            <li>Under OAuth &amp; Permissions, copy the User OAuth Token.</li>
          </ol>
          <Labelled label="Token" type="password" placeholder="xoxp-…" autoFocus {...field("slack_token")} />
          {typed.slack_token?.includes("xoxc-") && (
            <Labelled
              label="Cookie"
              type="password"
              placeholder="xoxd-…"
              help={named(settings, "slack_cookie")?.help}
              {...field("slack_cookie")}
            />
          )}
          <Fold title="Advanced">
            <Labelled label="Slack API address" help="Where the token is sent." {...field("slack_api_url")} />
          </Fold>
        </>
      )}
      <Problem problem={connect.error} />
      <footer>
        <Button
          type="submit"
          look="primary"
          aria-label="Connect"
          busy={connect.isPending}
          disabled={!field(viaServer ? "slack_mcp_command" : "slack_token").value.trim()}
        >
          {connect.isPending ? "Connecting…" : "Connect"}
        </Button>
      </footer>
    </form>
  );
}
