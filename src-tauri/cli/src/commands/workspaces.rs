//! `workspaces` and `workspaces remove`.

use radar_core::Result;
use radar_core::api::{Filter, Overview, State, WorkspaceRequest};
use radar_core::settings::DEFAULT_WORKSPACE;
use serde::Serialize;
use serde_json::json;

use super::Cli;
use crate::view;

#[derive(Serialize)]
struct Workspace {
    /// What `--workspace` takes.
    name: String,
    /// Slack's name for it.
    title: Option<String>,
    url: Option<String>,
    state: State,
    source: Option<String>,
    /// Watched ones.
    channels: usize,
    items: u32,
}

impl Cli {
    pub(super) async fn workspaces(&self) -> Result<()> {
        let mut names = self.asking_keychain(self.radar.workspace_names()).await?;
        let Overview { connections, coverage, .. } = self.radar.overview().await?;
        // Its place is always there, but nobody made it.
        names.retain(|name| {
            name != DEFAULT_WORKSPACE || connections.iter().any(|it| it.name == *name)
        });
        // Archives and removed workspaces have items, and no settings.
        for stored in coverage.iter().filter_map(|channel| channel.workspace.as_ref()) {
            if !names.contains(stored) && connections.iter().all(|it| view::title(it) != stored) {
                names.push(stored.clone());
            }
        }
        let mut workspaces = Vec::new();
        for name in names {
            let connection = connections.iter().find(|it| it.name == name);
            let title = connection.map_or(&*name, view::title);
            let own = coverage.iter().filter(|it| it.workspace.as_deref() == Some(title));
            let filter = Filter { workspace: Some(name.clone()), ..Filter::default() };
            let is_in_ledger = connection.is_some() || own.clone().next().is_some();
            workspaces.push(Workspace {
                title: connection.and_then(|it| it.workspace_name.clone()),
                url: connection.and_then(|it| it.workspace_url.clone()),
                state: connection.map_or(State::NotConnected, |it| it.state),
                source: connection.map(view::source),
                channels: own.filter(|channel| channel.watched).count(),
                items: if is_in_ledger { self.radar.counts(filter).await?.total } else { 0 },
                name,
            });
        }
        self.out.result(&workspaces, |workspaces| match &workspaces[..] {
            [] => "No workspace is connected.".into(),
            some => some.iter().map(line).collect::<Vec<_>>().join("\n"),
        })
    }

    pub(super) async fn remove_workspace(&self, name: String) -> Result<()> {
        let request = WorkspaceRequest { workspace: Some(name.clone()) };
        self.asking_keychain(self.radar.remove_workspace(request)).await?;
        self.out.result(&json!({"removed": name}), |_| {
            format!(
                "Removed the source and channels of {name}. Its items stay until you purge them."
            )
        })
    }
}

fn line(workspace: &Workspace) -> String {
    let facts = [
        workspace.title.clone(),
        Some(view::state(workspace.state)),
        workspace.source.clone(),
        Some(format!("watching {}", view::count(workspace.channels, "channel"))),
        Some(view::count(workspace.items, "item")),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    view::one_line(&format!("{}: {facts}", workspace.name))
}
