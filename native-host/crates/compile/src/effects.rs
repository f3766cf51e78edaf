//! What a step is expected to set off, without what varies from row to row.

use std::collections::BTreeSet;

use mimic_judge::class::is_plain_read;
use mimic_judge::route;
use mimic_shared::format::Format;
use mimic_shared::request::{Channel, Request, split_url};
use mimic_shared::template::{Part, Template, Varies};
use mimic_shared::trace::{Gesture, is_of_page};
use mimic_shared::wording;
use mimic_shared::workflow::{
    Aside, Dialog, Expect, HiddenIds, Meaning, RequestShape, Route, Step, StepId, Write,
};

use super::building::next_id;
use super::draft::Draft;
use super::merge::was_refused;
use super::shape::Entry;
use super::timeline::{Exchange, Moment};
use super::traffic::Traffic;
use super::{building, saves, ticks};
use crate::readings::Field;

impl Draft {
    pub fn expect<'a>(&mut self, moment: &Moment, traffic: &Traffic<'a>) -> Expect {
        // What a record's click fetches is about that record.
        let own = next_id(&self.workflow) - 1;
        if let Some(source) =
            self.provenance.sources.last_mut().filter(|source| source.step == own && source.picks)
        {
            source.references.extend(route::fetched_ids(traffic.reads.iter().map(|read| &read.request)));
        }
        let mut fetches: Vec<Route> = Vec::new();
        let with = |all: &[&'a Exchange], aside: Option<Aside>| {
            all.iter().map(|own| (*own, aside)).collect::<Vec<_>>()
        };
        let asked_for = [with(&traffic.helpers, Some(Aside::Helper)), with(&traffic.reads, None)].concat();
        for (exchange, aside) in
            asked_for.iter().filter(|(read, _)| read.status.is_none_or(|status| status < 500))
        {
            let request = &exchange.request;
            let in_frame = moment.sighting().is_some_and(|sighting| sighting.frame.is_some());
            if request.channel == Channel::Script || !request.is_safe_method() || in_frame {
                let route = Route { aside: *aside, ..self.route(request) };
                if !fetches.contains(&route) && fetches.len() < 8 {
                    fetches.push(route);
                }
            }
        }
        for (exchange, aside) in
            asked_for.into_iter().chain(with(&traffic.background, Some(Aside::Housekeeping)))
        {
            let request = &exchange.request;
            let is_own = aside != Some(Aside::Housekeeping)
                || route::same_site(request.origin(), split_url(&moment.url).0);
            if !request.is_safe_method() && is_own {
                let route = Route { aside: aside.filter(|_| !is_plain_read(request)), ..self.route(request) };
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
            loads_page: moment.effects.loads_page() && moment.gesture().is_some() && file.is_none(),
            fetches,
            dialogs,
            file,
            shows: Template::default(),
        }
    }

    fn dialog(&mut self, message: &str, accept: bool, typed: &str) -> Dialog {
        let mut text = Template::default();
        if accept && !typed.is_empty() {
            text = self.binder.typed(&mut self.workflow, typed, &Field::labelled(message), usize::MAX);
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
            .filter(|line| line.len() > 3 && self.binder.row.line(line, "").is_none());
        let line = own
            .filter(|line| message.contains(line) && !wording::commits(line))
            .max_by_key(|line| line.len());
        let pieces = line.map_or_else(|| vec![message], |line| message.split(line).collect());
        let pieces: Vec<Vec<Part>> =
            pieces.iter().map(|piece| self.binder.row.wording(piece, true).parts().to_vec()).collect();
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
                picks().any(|(id, _)| id == *step) || places.iter().any(|place| is_of_page(place))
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
            (route::digest_of(request, &fields), route::digest(&record.show(&self.binder.row.values())));
        Some(HiddenIds { fields, record, demonstrated })
    }

    pub fn write(&mut self, moments: &[Moment], index: usize, traffic: &Traffic) -> Write {
        let moment = &moments[index];
        let accepted = !was_refused(moment);
        let keys = self.binder.keys(&self.workflow);
        let used = self.binder.row.only(|cell| {
            keys.cells.iter().any(|key| key.column == cell.column) || self.binder.was_entered(&cell.column)
        });
        let own = next_id(&self.workflow) - 1;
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
            for tick in ticks::fields(&exchange.request, &held, &self.binder.row.values()) {
                if shape.fields.iter().all(|field| field.name != tick.name) {
                    shape.fields.push(tick);
                }
            }
            saves::note_fields(&mut shape, &exchange.request, &self.provenance.form_fields);
            if accepted {
                saves::note_answer(&mut shape, exchange, &self.binder.row.values());
            }
            requests.push(shape);
        }
        let in_steps = building::used(&self.workflow);
        let whole = self.binder.of_record(&self.workflow).only(|cell| {
            in_steps.contains(&cell.column) || used.cells.iter().any(|own| own.column == cell.column)
        });
        let of_record: Vec<&str> = self.picked.iter().map(|field| field.text.as_str()).collect();
        let said = if accepted { &moment.effects.texts[..] } else { &[] };
        let draws_page = traffic.writes.iter().all(|write| write.answer().draws_page());
        let (confirmations, mut besides) =
            saves::messages(said, &saves::texts_before(moments, index), &whole, &of_record, draws_page);
        besides.extend(saves::answers_to_entries(&moments[..index], &whole));
        Write {
            requests,
            holds,
            confirmations,
            besides,
            clears: moment.effects.cleared || moment.effects.loads_page(),
            hazard: None,
            socket: saves::socket_state(moments, index, traffic),
        }
    }
}
