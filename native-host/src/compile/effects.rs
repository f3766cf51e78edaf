//! What a step is expected to set off, without what varies from row to row.

use mimic_shared::request::{Channel, split_url};
use mimic_shared::template::Template;
use mimic_shared::trace::{Gesture, Tone};
use mimic_shared::workflow::{Expect, Route, Step, StepId, Write};

use super::merge::was_refused;
use super::ticks;
use super::timeline::Moment;
use super::traffic::Traffic;
use crate::route;

use super::draft::Draft;
use super::shape::Entry;
use mimic_shared::format::Format;
use mimic_shared::request::Request;
use mimic_shared::template::Part;
use mimic_shared::template::Varies;
use mimic_shared::wording;
use mimic_shared::workflow::Dialog;
use mimic_shared::workflow::{HiddenIds, Meaning, RequestShape};
use std::collections::BTreeSet;

impl Draft {
    pub fn expect(&mut self, moment: &Moment, traffic: &Traffic) -> Expect {
        // What a record's click fetches is about that record.
        let own = self.next_id() - 1;
        if let Some(source) =
            self.provenance.sources.last_mut().filter(|source| source.step == own && source.picks)
        {
            source.references.extend(route::fetched_ids(traffic.reads.iter().map(|read| &read.request)));
        }
        let mut fetches: Vec<Route> = Vec::new();
        for exchange in traffic.reads.iter().filter(|read| read.status.is_none_or(|status| status < 500)) {
            let request = &exchange.request;
            let in_frame = moment.sighting().is_some_and(|sighting| sighting.frame.is_some());
            if request.channel == Channel::Script || !request.is_safe_method() || in_frame {
                let route = self.route(request);
                if !fetches.contains(&route) && fetches.len() < 8 {
                    fetches.push(route);
                }
            }
        }
        for exchange in traffic.reads.iter().chain(&traffic.background) {
            let request = &exchange.request;
            if !request.is_safe_method() && route::same_site(request.origin(), split_url(&moment.url).0) {
                let route = self.route(request);
                if !self.workflow.reads.contains(&route) {
                    self.workflow.reads.push(route);
                }
            }
        }
        let dialogs = moment
            .effects
            .dialogs
            .iter()
            .map(|(message, accept, text)| self.dialog(message, *accept, text))
            .collect();
        let printed = (moment.gesture() == Some(&Gesture::Print)).then_some("Page.pdf");
        let file = printed.or(moment.effects.file.as_deref()).map(|name| self.saved_file(name));
        Expect {
            loads_page: moment.effects.loads_page && moment.gesture().is_some() && file.is_none(),
            fetches,
            dialogs,
            file,
            shows: Template::default(),
        }
    }

    fn dialog(&mut self, message: &str, accept: bool, typed: &str) -> Dialog {
        let mut text = Template::default();
        if accept && !typed.is_empty() {
            text = self.typed(typed, message, message, usize::MAX);
            self.provenance.entries.push(Entry {
                text: typed.to_owned(),
                template: text.clone(),
                called: message.to_owned(),
            });
        }
        // What it says of the picked record beyond the row's own cells is different for the next one.
        let own = self
            .picked
            .iter()
            .map(|field| field.text.as_str())
            .filter(|line| line.len() > 3 && self.row.line(line, "").is_none());
        let line = own
            .filter(|line| message.contains(line) && !wording::commits(line))
            .max_by_key(|line| line.len());
        let pieces = line.map_or_else(|| vec![message], |line| message.split(line).collect());
        let pieces: Vec<Vec<Part>> =
            pieces.iter().map(|piece| self.row.wording(piece, true).parts().to_vec()).collect();
        Dialog {
            message: pieces.join(&Part::Varies { varies: Varies::Anything }).into_iter().collect(),
            accept,
            text,
        }
    }

    /// The ids of a script's write that names a picked record in no way that the page explains.
    fn hidden_ids(&self, shape: &RequestShape, request: &Request) -> Option<HiddenIds> {
        let picks = || {
            self.workflow.steps.iter().filter(|step| step.each.is_none()).filter_map(|step| {
                Some((step.id, step.action.target().filter(|target| !target.records.is_empty())?))
            })
        };
        let keys: BTreeSet<&str> = picks().flat_map(|(_, target)| target.key_inputs()).collect();
        let names_record = shape.fields.iter().any(|field| match &field.meaning {
            Meaning::Input { value } => value.as_input().is_some_and(|input| keys.contains(input)),
            Meaning::Reference { step, places, .. } => {
                picks().any(|(id, _)| id == *step) || places.iter().any(|place| place.starts_with("page"))
            }
            Meaning::Constant { .. } | Meaning::Echo { .. } | Meaning::Tick { .. } => false,
        });
        let unexplained = route::ids(request)
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| shape.fields.iter().all(|field| field.name != *name));
        let fields: Vec<String> = unexplained.collect();
        if names_record || keys.is_empty() || fields.is_empty() || request.channel != Channel::Script {
            return None;
        }
        let record: Template = keys
            .iter()
            .flat_map(|key| {
                [Part::Input { input: (*key).to_owned(), format: Format::Text }, Part::Text("|".to_owned())]
            })
            .collect();
        let demonstrated =
            (route::digest_of(request, &fields), route::digest(&record.show(&self.row.values())));
        Some(HiddenIds { fields, record, demonstrated })
    }

    pub fn write(&mut self, moment: &Moment, traffic: &Traffic) -> Write {
        let accepted = !was_refused(moment);
        let keys = self.keys();
        let used = self.row.only(|cell| {
            keys.cells.iter().any(|key| key.column == cell.column)
                || self.entered.iter().any(|(column, _)| *column == cell.column)
        });
        let own = self.next_id() - 1;
        let holding = moment.sighting().into_iter().flat_map(|sighting| &sighting.holding);
        let holds: Vec<StepId> = holding
            .filter_map(|element| self.steps_by_element.get(element))
            .copied()
            .filter(|step| *step != own)
            .collect();
        let mut requests = Vec::new();
        for exchange in &traffic.writes {
            let route = self.route(&exchange.request);
            let mut shape = self.provenance.shape(exchange, route, &used, accepted);
            shape.hidden_ids = self.hidden_ids(&shape, &exchange.request);
            let held: Vec<&Step> =
                self.workflow.steps.iter().filter(|step| holds.contains(&step.id)).collect();
            for tick in ticks::fields(&exchange.request, &held, &self.row.values()) {
                if shape.fields.iter().all(|field| field.name != tick.name) {
                    shape.fields.push(tick);
                }
            }
            requests.push(shape);
        }
        let said = |tone: Tone| moment.effects.texts.iter().filter(move |text| text.tone == tone && accepted);
        let tone = if said(Tone::Notice).next().is_some() { Tone::Notice } else { Tone::Plain };
        let mut confirmations: Vec<Template> = Vec::new();
        let whole = self.of_record().only(|cell| used.cells.iter().any(|own| own.column == cell.column));
        for template in said(tone).map(|text| whole.wording(&text.text, true)) {
            // What only repeats the record or the row says nothing about the outcome.
            let words = template.wording();
            let of_record = self.picked.iter().any(|field| field.title && words.contains(&field.text))
                && tone == Tone::Plain;
            let passing = words.trim_end_matches(['.', '…']).ends_with("ing") && words.ends_with(['.', '…']);
            if words.len() > 1
                && words.len() <= 160
                && !of_record
                && !passing
                && !confirmations.contains(&template)
                && confirmations.len() < 3
            {
                confirmations.push(template);
            }
        }
        Write { requests, holds, confirmations, clears: moment.effects.cleared || moment.effects.loads_page }
    }
}
