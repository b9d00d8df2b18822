import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ChartColumn, Download, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../api/client";
import { onDesktop } from "../../api/desktop";
import type { Insights as Counted, Overview } from "../../api/generated";
import { Button } from "../../parts/Button";
import { Caution, Empty, Hint, Loading, Problem } from "../../parts/notes";
import page from "../../parts/page.module.css";
import { saveAs } from "../../parts/saveAs";
import { toast, toastProblem } from "../../parts/toast";
import { onOpening } from "../onOpening";
import shared from "../Reports.module.css";
import { Scroller } from "../Scroller";
import { insightsScope } from "../state";
import { Times, Volume } from "./charts";
import { Headline } from "./Headline";
import styles from "./Insights.module.css";
import { requestOf, ScopePicker } from "./ScopePicker";
import { BacklogBars, ChannelTable, Repeats } from "./tables";
import { dayName } from "./words";

export function Insights({ overview }: { overview: Overview }) {
  const request = requestOf(insightsScope.useValue());
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ["insights", request],
    queryFn: () => call("insights", request),
    placeholderData: keepPreviousData,
    ...onOpening,
  });
  const exporting = useMutation({
    mutationFn: () =>
      saveAs(
        "csv",
        (path) => call("export_insights", { insights: request, path, overwrite: true }),
        "slack-radar-insights",
      ),
    onSuccess: (saved) => saved && toast.set({ text: `Saved to ${saved.path}` }),
    onError: toastProblem,
  });
  return (
    <Scroller label="Insights" className={styles.insights}>
      <div className={shared.bar}>
        <ScopePicker overview={overview} />
        <Button icon={RefreshCw} busy={isFetching} onClick={() => refetch()}>
          Refresh
        </Button>
        {onDesktop() && (
          <Button icon={Download} busy={exporting.isPending} onClick={() => exporting.mutate()}>
            Export CSV…
          </Button>
        )}
      </div>
      <Problem problem={error} retry={refetch} />
      {!data && !error && <Loading />}
      {data?.caveat && (
        <Caution>
          <Hint text={data.caveat} />
        </Caution>
      )}
      {data && (
        <div className={styles.parts} aria-busy={isFetching}>
          <Parts insights={data} />
        </div>
      )}
    </Scroller>
  );
}

function Parts({ insights }: { insights: Counted }) {
  const { total, step, backlog } = insights;
  const period = `${dayName(insights.first_day)} to ${dayName(insights.last_day)}`;
  const open = (
    <Part title="Open backlog by age" about="All that is still open and was posted by the period’s end.">
      <BacklogBars backlog={backlog} />
    </Part>
  );
  if (total.items === 0) {
    return (
      <>
        <div className={styles.wide}>
          <Empty
            icon={ChartColumn}
            title="No item in this period"
            text={`The Ledger has none from ${period}.`}
          />
        </div>
        {backlog.some(({ items }) => items > 0) && open}
      </>
    );
  }
  return (
    <>
      <Headline insights={insights} period={period} />
      <Part
        wide
        title="Volume by category"
        about={`Items posted each ${step}. A click on a bar or a row leads to its items.`}
      >
        <Volume insights={insights} />
      </Part>
      <Part title="Time to first reply" about="From a person’s post to the first reply by another.">
        <Times insights={insights} of="first_reply" />
      </Part>
      <Part
        title="Time to resolution"
        about="From a post to the message that resolves it, or to your Resolve."
      >
        <Times insights={insights} of="resolution" />
      </Part>
      <Part title="Largest clusters" about="What was reported most often.">
        <Repeats repeats={insights.clusters} none="Nothing was reported twice." />
      </Part>
      <Part title="Asked again and again" about="These are gaps in the docs: write the answer down once.">
        <Repeats repeats={insights.asked_again} none="No question was asked twice." />
      </Part>
      {open}
      <Part title="By channel" about="Times are the median, then the 90th percentile.">
        <ChannelTable channels={insights.channels} />
      </Part>
    </>
  );
}

type PartProps = { title: string; about: string; wide?: boolean; children: ReactNode };

function Part({ title, about, wide, children }: PartProps) {
  return (
    <section className={wide ? styles.wide : undefined} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p className={page.meta}>{about}</p>
      </header>
      {children}
    </section>
  );
}
