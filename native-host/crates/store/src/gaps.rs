//! The parts of the ledger that a rescue couldn't save. A row that isn't in the ledger may have been there, so
//! nothing that they touch runs until a person has compared its sheet with the site.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::database::{Read, Store, Table};
use super::job::Job;
use super::ledger;
use super::library::{Item, WORKFLOWS};

/// By the time of the rescue.
pub(super) const GAPS: Table<Gap> = Table::new("gaps");

/// The last key that could be read before what was lost, and the first after it. The default spans a whole table.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Span {
    pub after: Option<String>,
    pub before: Option<String>,
}

impl Span {
    fn reaches(&self, prefix: &str) -> bool {
        self.after.as_deref().is_none_or(|after| after < prefix || after.starts_with(prefix))
            && self.before.as_deref().is_none_or(|before| before > prefix)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Gap {
    pub span: Span,
    /// Seconds since 1970.
    pub found: i64,
    /// The workflows whose sheets have been compared with the site since.
    pub checked: Vec<String>,
}

/// Whether rows that the job's workflow did on the job's site may have been forgotten.
pub(super) fn touch(db: &impl Read, job: &Job) -> Result<bool> {
    let mut gaps = db.scan(&GAPS, "")?;
    gaps.retain(|(_, gap)| gap.span.reaches(&ledger::scope(job)) && !gap.checked.contains(&job.workflow));
    let Some(latest) = gaps.iter().map(|(_, gap)| gap.found).max() else { return Ok(false) };
    let item = db.require(&WORKFLOWS, &job.workflow)?;
    let taught: Timestamp = item.version(db, &item.versions[0])?.created.parse()?;
    Ok(taught.as_second() <= latest)
}

pub(super) fn refuse_if_touched(db: &impl Read, job: &Job) -> Result<()> {
    ensure!(
        !job.is_real() || !touch(db, job)?,
        "When its database was damaged, Mimic may have lost which rows of \"{0}\" are done, and it could do them \
         twice. Look at the site, and take the rows that it already has out of your sheets. Then run `mimic rescue \
         --checked \"{0}\"`.",
        job.workflow_name
    );
    Ok(())
}

impl Store {
    /// Takes a person's word that the workflow's sheets have no row that the site already has.
    pub fn mark_checked(&self, name_or_id: &str) -> Result<()> {
        self.write(|db| {
            let id = Item::named(db, name_or_id)?.id;
            for (key, mut gap) in db.scan(&GAPS, "")? {
                gap.checked.push(id.clone());
                db.put(&GAPS, &key, &gap)?;
            }
            Ok(())
        })
    }
}
