//! What this machine has found out about reusing a workflow's page. It holds until the steps change.

use mimic_judge::route;

use crate::row::Row;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Untried,
    /// A row has gone through on a page that the last one left.
    Proven,
    Lost,
}

fn digest_of_steps<B>(row: &Row<'_, B>) -> String {
    route::digest(&serde_json::to_string(row.plan.steps()).unwrap_or_default())
}

impl Trust {
    pub fn recall<B>(row: &Row<'_, B>) -> Self {
        let known = row.run.store.local_settings().get(&row.run.job().workflow).ok();
        match known.and_then(|local| local.reuses_page).filter(|(steps, _)| *steps == digest_of_steps(row)) {
            None => Self::Untried,
            Some((_, true)) => Self::Proven,
            Some((_, false)) => Self::Lost,
        }
    }

    pub fn keep<B>(self, row: &Row<'_, B>) {
        let (settings, known) =
            (row.run.store.local_settings(), (digest_of_steps(row), self == Self::Proven));
        if let Err(error) = settings.change(&row.run.job().workflow, |local| local.reuses_page = Some(known))
        {
            tracing::warn!("Can't note whether the page may be reused: {error:#}");
        }
    }
}
