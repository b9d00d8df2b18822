import { useQuery } from "@tanstack/react-query";
import { settingsQuery } from "../api/queries";
import { named } from "../api/settings";
import { Hint } from "../parts/notes";
import { TextField } from "./fields";

const HOW_TO =
  "Optional, for live events. In your Slack app, turn Socket Mode on, then make one under Basic Information > App-Level Tokens with the scope `connections:write`.";

export function AppToken({ workspace }: { workspace: string }) {
  const setting = named(useQuery(settingsQuery(workspace)).data, "slack_app_token");
  if (!setting) return null;
  return (
    <TextField
      setting={setting}
      workspace={workspace}
      label="App-level token"
      example="xapp-…"
      help={<Hint text={HOW_TO} />}
    />
  );
}
