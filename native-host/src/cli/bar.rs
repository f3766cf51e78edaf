//! The progress bar, which stands below a run's lines while standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use mimic_shared::run::{Reason, RunEvent, Status};

pub struct Bar(ProgressBar);

impl Default for Bar {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

fn style(more: &str) -> ProgressStyle {
    ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}} of {{human_len}} rows{more}"))
        .expect("the template is fixed")
}

impl Bar {
    /// Lets `print` write about the event without tearing the bar.
    pub fn follow(&mut self, event: &RunEvent, print: impl FnOnce()) {
        match event {
            RunEvent::Start { plan, .. } => {
                self.0 = ProgressBar::new((plan.new + plan.changed) as u64).with_style(style(""));
                self.0.enable_steady_tick(Duration::from_secs(1));
            }
            // Rows that take no time would spoil the estimate.
            RunEvent::Row(row) if row.status != Status::Skipped && row.reason != Some(Reason::NotRun) => {
                self.0.set_style(style(", {eta} left"));
                self.0.inc(1);
            }
            RunEvent::Summary(_) => self.0.finish_and_clear(),
            RunEvent::Step { .. } => return,
            _ => {}
        }
        self.0.suspend(print);
    }
}
