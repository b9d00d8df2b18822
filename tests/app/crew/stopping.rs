//! No run goes on past the Crew switch, or past the app.

use radar_fakes::desktop::{Page, is_alive, wait_until};
use radar_fakes::{GitHubFault, Reply};

use super::script::{self, SEARCH};
use super::{Crew, REPORT, REPOSITORY, SWITCH, row_with};
use crate::stage::{ANA, CHANNEL, button};

/// The Lead's triage, its chat and the Investigator.
const RUNS: usize = 3;

#[test]
fn the_switch_and_quitting_each_end_every_run_and_its_processes() {
    let crew = Crew::on_claude_code();
    let Crew { stage, claude, github, model } = &crew;
    model.script(|it| if it.offers(SEARCH) { script::answer(it) } else { Reply::hang() });
    github.fail(GitHubFault::Hang);
    stage.configure(&[("repositories", REPOSITORY.into())]);
    stage.slack.post(CHANNEL, ANA, REPORT);
    let (page, tray) = stage.drive();

    let processes = hang_every_run(&crew, &page);
    page.click(SWITCH);
    for (id, _) in processes.iter().filter(|(_, name)| name == "gh") {
        wait_until("gh to end", || !is_alive(*id));
    }
    wait_until("Claude Code to end", || !claude.is_running() && !model.is_hanging());
    page.wait_for(&format!("{}{}", row_with("CSV export"), button("Reply")));
    page.click(&button("Team"));
    page.wait_for(&all_runs("stopped"));

    page.click(SWITCH);
    page.click(&button("Board"));
    let processes = hang_every_run(&crew, &page);
    tray.click("Quit");
    for (id, name) in processes {
        wait_until(&format!("{name} to end with the app"), || !is_alive(id));
    }
    drop(page);

    stage.configure(&[("crew_enabled", "no".into())]);
    let (page, _tray) = stage.drive();
    page.click(&button("Team"));
    page.wait_for(&all_runs("interrupted"));
}

/// Two wait for the model and one for GitHub. Gives the app's processes at that point.
fn hang_every_run(Crew { github, model, .. }: &Crew, page: &Page) -> Vec<(u32, String)> {
    let asked = || model.requests().iter().filter(|it| it.prompt.contains("\"question\":")).count();
    let (questions, searches) = (asked(), github.searches().len());
    page.wait_for("//*[@aria-label = 'Now']//li[@data-working][contains(., 'Triage 1 item')]");
    wait_until("triage to hang", || model.is_hanging());
    page.click(&format!("{}{}", row_with("CSV export"), button("Investigate")));
    page.click(&button("What needs me first?"));
    wait_until("the others to hang", || asked() > questions && github.searches().len() > searches);
    let processes = page.processes();
    assert!(processes.iter().any(|(_, name)| name == "gh"), "{processes:?}");
    processes
}

fn all_runs(state: &str) -> String {
    format!("//*[@aria-label = 'Runs']/ul[count(li[@data-state = '{state}']) = {RUNS}]")
}
