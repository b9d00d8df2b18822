import { useQuery } from "@tanstack/react-query";
import type { Overview } from "../api/generated";
import { aboutQuery, settingsQuery } from "../api/queries";
import { Loading, Problem } from "../parts/notes";
import { Page } from "../parts/Page";
import page from "../parts/page.module.css";
import { Advanced } from "./Advanced";
import { Basics } from "./Basics";
import { Crew } from "./crew/Crew";
import styles from "./Settings.module.css";
import { Sources } from "./Sources";
import { SessionSettings } from "./sessions/SessionSettings";
import { YourData } from "./YourData";

export function Settings({ overview }: { overview: Overview }) {
  const { data: settings, error, refetch } = useQuery(settingsQuery());
  const about = useQuery(aboutQuery).data;
  return (
    <Page title="Settings">
      <h2 className={styles.section}>Slack</h2>
      <Sources overview={overview} />
      <div className={styles.rest}>
        <Problem problem={error} retry={refetch} />
      </div>
      {!settings && !error && <Loading />}
      {settings && <Basics settings={settings} overview={overview} />}
      {settings && <Crew settings={settings} overview={overview} />}
      {settings && !overview.sample && <SessionSettings settings={settings} overview={overview} />}
      {settings && !overview.sample && <YourData settings={settings} overview={overview} />}
      {settings && (
        <div className={styles.rest}>
          <Advanced settings={settings} overview={overview} />
        </div>
      )}
      {about && (
        <p className={`${styles.rest} ${page.meta}`}>
          Slack Radar {about.version} · Your files are in {about.home}
        </p>
      )}
    </Page>
  );
}
