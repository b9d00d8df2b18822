import { ArrowLeft, ChevronRight, FlaskConical, FolderInput, Plug, Radar } from "lucide-react";
import { useCommands } from "../commands/registry";
import { Button } from "../parts/Button";
import { type SetupStep, setUp } from "../shell/place";
import { showSample } from "../shell/sample";
import { Channels } from "./Channels";
import { AddWorkspace, Connect } from "./Connect";
import { Import } from "./Import";
import styles from "./Setup.module.css";

const steps = { connect: Connect, add: AddWorkspace, channels: Channels, import: Import };

/** The first run's choice of a way in, and the steps of each, which Settings also leads to. */
export function Setup({ step }: { step: SetupStep | undefined }) {
  const Step = step ? steps[step] : Welcome;
  const leave = () => setUp(undefined);
  // Esc in a field would throw away what was typed.
  useCommands({ back: step && (() => isTyping() || leave()) });
  return (
    <main className={styles.setup} aria-label="Set up">
      {step && (
        <Button className={styles.back} look="quiet" icon={ArrowLeft} onClick={leave}>
          Back
        </Button>
      )}
      <div className={styles.column}>
        <Step />
      </div>
    </main>
  );
}

function isTyping(): boolean {
  const field = document.activeElement;
  return (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value !== "";
}

const ways = [
  {
    icon: Plug,
    title: "Connect Slack",
    text: "With a token, an MCP server or slacrawl.",
    go: () => setUp("connect"),
  },
  {
    icon: FolderInput,
    title: "Open an archive",
    text: "A Slack export or another tool’s copy. Needs no account.",
    go: () => setUp("import"),
  },
  {
    icon: FlaskConical,
    title: "Look at the sample",
    text: "An invented workspace, to see how it works.",
    go: showSample,
  },
];

function Welcome() {
  return (
    <>
      <header>
        <Radar aria-hidden className={styles.logo} />
        <h1>Welcome to Slack Radar</h1>
        <p>
          It reads the channels that you choose and shows the few messages that need you. Everything stays on
          this computer, and no reply is posted until you send it.
        </p>
      </header>
      <ul className={styles.ways}>
        {ways.map(({ icon: Icon, title, text, go }) => (
          <li key={title}>
            <Icon aria-hidden />
            <div>
              <button type="button" onClick={go}>
                {title}
              </button>
              <p>{text}</p>
            </div>
            <ChevronRight aria-hidden />
          </li>
        ))}
      </ul>
    </>
  );
}
