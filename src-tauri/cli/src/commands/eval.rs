//! `eval`: triage against labels.

use radar_core::encoder::fetched_to;
use radar_core::eval::{Request, evaluate};
use radar_core::home::Home;
use radar_core::settings::RuntimeKind;
use radar_core::{Code, Error, Result};
use tokio_util::sync::CancellationToken;

use super::{Cli, RUN_IT_AGAIN, until};
use crate::args::Eval;
use crate::output::Output;
use crate::{Exit, view};

impl Eval {
    pub(super) fn model_runtime(&self) -> Option<RuntimeKind> {
        self.runtime.filter(|runtime| *runtime != RuntimeKind::None)
    }

    pub(super) fn request(self, home: &Home) -> Request {
        let (archive, labels) = match self.labels.is_empty() {
            true => (None, vec![self.first]),
            false => (Some(self.first), self.labels),
        };
        let encoder = self.encoder.map(|folder| match folder.to_str().map(str::parse) {
            Some(Ok(kind)) if !folder.exists() => fetched_to(home, kind),
            _ => folder,
        });
        let (limit, learn) = (self.limit.map(|limit| limit as usize), self.learn as usize);
        Request { archive, labels, limit, model: None, encoder, learn }
    }
}

impl Cli {
    pub(super) async fn eval_model(
        self,
        eval: Eval,
        home: &Home,
        stop: &CancellationToken,
    ) -> Result<Exit> {
        let (out, runtime, max_cost) = (self.out, eval.model_runtime(), eval.max_cost);
        let model = until(stop, RUN_IT_AGAIN, async move {
            let Some(runtime) = runtime else { return Ok(None) };
            self.asking_keychain(self.radar.model_to_evaluate(runtime, max_cost)).await.map(Some)
        });
        run(Request { model: model.await?, ..eval.request(home) }, out, stop).await
    }
}

pub(super) async fn run(request: Request, out: Output, stop: &CancellationToken) -> Result<Exit> {
    out.progress("Reading into a temporary ledger.");
    let report = evaluate(request, &|step| out.progress(step), stop).await?;
    out.result(&report, view::eval)?;
    let (counts, mut problems) = (&report.labels, report.effort.problems.clone());
    if let Some(first) = counts.not_found.first() {
        let labels = view::count(counts.not_found.len(), "label");
        out.warning(&Error::new(
            Code::NotFound,
            format!("The archive has no top-level message for {labels}, starting with {first}."),
            "--json lists them all. A spreadsheet rounds a ts unless its column is text.",
        ));
    }
    if counts.withheld > 0 {
        out.warning(&Error::new(
            Code::NotAllowed,
            format!("Left out {} in no_model_channels.", view::count(counts.withheld, "label")),
            "Built-in triage can be scored on them, with no --runtime.",
        ));
    }
    if !counts.unjudged.is_empty() && problems.is_empty() {
        problems.push(Error::new(
            Code::ModelFailed,
            format!(
                "The model gave no verdict for {}.",
                view::count(counts.unjudged.len(), "label")
            ),
            "The figures leave them out, and so may flatter it. --json lists them.",
        ));
    }
    for warning in &report.effort.warnings {
        out.warning(&Error::new(Code::ModelFailed, warning, "The figures may suffer from it."));
    }
    problems.iter().for_each(|problem| out.error(problem));
    Ok(if problems.is_empty() && counts.scored > 0 { Exit::Done } else { Exit::Failed })
}
