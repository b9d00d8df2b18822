//! Medians of repeated runs.

use std::time::Instant;

use anyhow::Result;

/// Milliseconds, one for each run.
#[derive(Default)]
pub struct Times(Vec<f64>);

impl Times {
    pub async fn of<T, E>(&mut self, work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        let began = Instant::now();
        let outcome = work.await;
        self.0.push(began.elapsed().as_secs_f64() * 1e3);
        outcome
    }

    pub fn add(&mut self, milliseconds: f64) {
        self.0.push(milliseconds);
    }

    pub fn median(&mut self) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0[self.0.len() / 2]
    }
}

/// How long this process's live threads have run, in milliseconds.
pub fn on_cpu() -> Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let figures = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += figures.split(' ').next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nanoseconds / 1e6)
}
