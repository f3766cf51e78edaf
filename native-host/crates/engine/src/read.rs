//! Takes values off the page.

use mimic_shared::output::{Output, Reading};
use mimic_shared::protocol::page::{Found, Look, PageReply, PageRequest, State};
use mimic_shared::record::RecordKey;
use mimic_shared::run::Reason;
use mimic_shared::text::clip;
use mimic_shared::workflow::{Address, Source, Step, Target};

use super::halt::{Halt, Outcome};
use super::pages::Gathered;
use super::patience::Patience;
use super::permit::Attempt;
use super::row::Replay;
use super::seek::{DRAWN, RECORD};
use crate::browser::Browser;
use mimic_judge::route;

fn typed(reading: &Reading, text: &str) -> Outcome<Output> {
    reading.notation.read(text).map_err(|kind| {
        Halt::new(
            Reason::ValueMismatch,
            format!("{} is \"{}\" on the page, which is not {kind}.", reading.name, clip(text, 80)),
        )
    })
}

impl<B: Browser> Replay<'_, B> {
    pub async fn take(
        &mut self,
        step: &Step,
        target: &Target,
        reading: &Reading,
        found: &Found,
    ) -> Outcome<Attempt> {
        let output = if let Some(key) = &reading.entries {
            let entries = self.entries(step, target, key).await?;
            Output::List(
                entries
                    .iter()
                    .filter(|text| !text.is_empty())
                    .map(|text| typed(reading, text))
                    .collect::<Outcome<_>>()?,
            )
        } else {
            let Some(text) = self.value(step, target, reading, found).await? else {
                return Ok(Attempt::Stale);
            };
            if self
                .workflow
                .inputs
                .iter()
                .any(|input| input.name == reading.name && input.source == Some(Source::Read))
            {
                self.learn(&reading.name, text.clone());
            }
            typed(reading, &text)?
        };
        if reading.keep {
            self.keep(step, &reading.name, output);
        }
        self.untouched = true;
        Ok(Attempt::Made)
    }

    /// A step that is repeated gives a list.
    pub fn keep(&mut self, step: &Step, name: &str, output: Output) {
        if step.each.is_none() {
            self.outputs.insert(name.to_owned(), output);
        } else if let Output::List(all) =
            self.outputs.entry(name.to_owned()).or_insert(Output::List(Vec::new()))
        {
            all.push(output);
        }
    }

    fn learn(&mut self, input: &str, value: String) {
        self.values.insert(input.to_owned(), value.clone());
        self.record.insert(input.to_owned(), value);
    }

    /// The value once the page has stopped fetching, since until then it may be a placeholder.
    async fn value(
        &mut self,
        step: &Step,
        target: &Target,
        reading: &Reading,
        found: &Found,
    ) -> Outcome<Option<String>> {
        let mut patience = Patience::new();
        loop {
            self.tab.heed_stop()?;
            let outlook = self.tab.outlook().await?;
            let line = match self.read(step, found).await? {
                Some(State::Text(line)) => line,
                Some(State::Chosen(labels)) => labels.join("; "),
                _ => return Ok(None),
            };
            let waits = outlook.busy
                || outlook.unanswered
                || line.trim_end().ends_with(['…'])
                || line.trim_end().ends_with("...");
            let (busy, quiet) = (patience.is_busy(self.tab, waits), patience.quiet(self.tab, waits));
            let mismatch = |says: String| {
                Err(Halt::new(
                    Reason::ValueMismatch,
                    format!("Where {} should be, the page {says}.", reading.name),
                ))
            };
            match reading.extract(&line, &self.values) {
                Some(text)
                    if !busy
                        && (quiet >= RECORD
                            || (!text.is_empty() && reading.notation.read(&text).is_ok())) =>
                {
                    if text.is_empty() && !reading.keep {
                        return mismatch("shows nothing".to_owned());
                    }
                    let still = matches!(self.look(target, &step.identity).await?.0, Look::Found(again) if again.handle == found.handle);
                    return Ok(still.then_some(text));
                }
                None if quiet >= RECORD => return mismatch(format!("says \"{}\"", clip(&line, 120))),
                _ => self.tab.change(outlook.at, 50).await?,
            }
        }
    }

    async fn entries(&mut self, step: &Step, target: &Target, key: &RecordKey) -> Outcome<Vec<String>> {
        let list = Target { frame: target.frame.clone(), ..Target::list_of(key) };
        self.tab.settle(DRAWN / 8).await?;
        let mut gathered = Gathered::begin(self.tab, &list).await?;
        loop {
            let handle = self.find(step, target).await?.handle;
            let PageReply::Entries(entries) =
                self.tab.ask(PageRequest::Entries { handle, key: key.clone() }).await?
            else {
                continue;
            };
            if !gathered.add(entries, self.tab, &list).await? {
                return Ok(gathered.entries.into_iter().flat_map(|entry| entry.cells).collect());
            }
        }
    }

    /// Takes the ids that an address needs from the row's record.
    pub fn find_ids(&mut self, address: &Address) -> Outcome<()> {
        for input in self
            .workflow
            .clone()
            .inputs
            .iter()
            .filter(|input| address.path.inputs().any(|used| used == input.name))
        {
            let Some(Source::Id { step, places }) = &input.source else { continue };
            let carried = step.map_or_else(
                || route::address_ids(&self.tab.url),
                |step| self.references.get(&step).cloned().unwrap_or_default(),
            );
            let mut ids: Vec<&String> = places.iter().filter_map(|place| carried.get(place)).collect();
            ids.dedup();
            let [id] = ids[..] else {
                return Err(Halt::new(
                    Reason::RecordMissing,
                    "The page doesn't carry this record's id as it did in the demonstration, so Mimic can't \
                     tell which address to open.",
                ));
            };
            self.learn(&input.name, id.clone());
        }
        Ok(())
    }
}
