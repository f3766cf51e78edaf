//! What a row's write must say.

use std::collections::BTreeMap;

use mimic_shared::protocol::page::State;
use mimic_shared::request::{Channel, Request};
use mimic_shared::template::{Template, Values};
use mimic_shared::text::{as_tick, clip, split_list, without_digits};
use mimic_shared::trace::{References, is_of_page};
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Meaning, RequestField, RequestShape, Step, StepId, Workflow};

use crate::route;

/// What a row has put into the page. A step that is repeated stands there once for each turn.
pub struct Given<'a> {
    pub values: &'a Values,
    pub taken: Vec<(StepId, &'a Values)>,
    pub references: Vec<(StepId, &'a References)>,
    pub boxes: &'a BTreeMap<StepId, String>,
    /// All that a field should hold which a step has added to.
    pub added_to: BTreeMap<StepId, &'a str>,
    /// The steps whose controls are stand-ins that nothing has vouched for yet.
    pub doubted: Vec<StepId>,
    /// The steps whose fields held their values before the row came to them.
    pub unchanged: Vec<StepId>,
}

/// The state that a row has given a box, by the field that stands for it.
#[derive(Debug, Clone)]
struct Tick {
    field: String,
    on: bool,
    /// Whether the box on today's page has the field's name.
    is_named_so: bool,
}

/// A demonstrated write with this row's values in it.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub shape: RequestShape,
    inputs: Vec<(String, String)>,
    /// The names of those that come from a number field.
    numbers: Vec<String>,
    /// The names of those that come from a list of options, whose codes may spell their labels another way.
    options: Vec<String>,
    /// The names of those that each line has, under a number of its own.
    of_lines: Vec<String>,
    /// The fields that must be there under their own names, because a stand-in fills them.
    required: Vec<String>,
    /// The fields that may be left out, because the record holds their values already.
    optional: Vec<String>,
    ticks: Vec<Tick>,
    /// The values that a field may have, by its name, and how many it must have.
    ids: BTreeMap<String, (Vec<String>, usize)>,
    /// A digest of this row's record, when its ids are hidden.
    pub record: Option<String>,
    /// Whether the page sends it by itself, as often as it likes.
    pub repeats: bool,
    pub released: bool,
    /// Whether it may change none of its fields. That holds when a stand-in is pressed on the way to it, and for a
    /// message that nothing can hold and that is about no existing record.
    is_strict: bool,
}

/// A digest of all that the request sends under this name, for a field that is the same in every row.
pub fn fixed_value(request: &Request, name: &str) -> String {
    let own = request.fields.iter().filter(|(field, _)| field == name);
    route::digest(&own.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("\n"))
}

/// Whether the step is one that puts `value` into the page.
pub fn supplies(step: &Step, value: &Template) -> bool {
    step.action.values().contains(value)
        || value.as_input().is_some_and(|input| step.action.inputs().any(|used| used == input))
}

/// Whether `code` has the label's words, as `former_customer` has those of "Former customer".
fn is_code_of(code: &str, label: &str) -> bool {
    let words = |text: &str| text.to_lowercase().replace(['_', '-'], " ");
    label.contains(' ') && words(code) == words(label)
}

/// Whether the field is filled by a step that is in doubt.
fn is_doubted(meaning: &Meaning, workflow: &Workflow, doubted: &[StepId]) -> bool {
    let mut steps = workflow.steps.iter().filter(|step| doubted.contains(&step.id));
    match meaning {
        Meaning::Input { value } => {
            steps.any(|step| !step.action.values().is_empty() && supplies(step, value))
        }
        Meaning::Reference { step: id, .. } => {
            steps.any(|step| step.id == *id && !step.action.values().is_empty())
        }
        Meaning::Echo { step, .. } => doubted.contains(step),
        Meaning::Constant { .. } | Meaning::Tick { .. } => false,
    }
}

/// Whether the field is filled by nothing but steps that changed nothing.
fn is_unchanged(meaning: &Meaning, workflow: &Workflow, unchanged: &[StepId]) -> bool {
    match meaning {
        Meaning::Input { value } => {
            let mut steps = workflow.steps.iter().filter(|step| supplies(step, value)).peekable();
            steps.peek().is_some() && steps.all(|step| unchanged.contains(&step.id))
        }
        // An option's id, and never the id of the record itself.
        Meaning::Reference { step, places, .. } => {
            let is_own = |place: &String| place.starts_with("option/") || place.starts_with("control ");
            unchanged.contains(step) && places.iter().all(is_own)
        }
        Meaning::Constant { .. } | Meaning::Echo { .. } | Meaning::Tick { .. } => false,
    }
}

fn tick_of(field: &RequestField, workflow: &Workflow, given: &Given) -> Option<Tick> {
    let Meaning::Tick { step: id } = field.meaning else { return None };
    let (_, values) = given.taken.iter().rfind(|(taken, _)| *taken == id)?;
    match &workflow.steps.iter().find(|step| step.id == id)?.action {
        Action::Tick { state, .. } => Some(Tick {
            field: field.name.clone(),
            on: as_tick(&state.show(values)) == Some(true),
            is_named_so: given.boxes.get(&id) == Some(&field.name),
        }),
        _ => None,
    }
}

fn ids_at(carried: &References, places: &[String]) -> Option<Vec<String>> {
    let ids: Vec<String> = places.iter().filter_map(|place| carried.get(place)).cloned().collect();
    if !ids.is_empty() {
        return Some(ids);
    }
    // On a redrawn page the id is somewhere else on the record, but never in the page's address.
    let elsewhere = carried.iter().filter(|(place, _)| !is_of_page(place)).map(|(_, id)| id.clone());
    (!places.iter().all(|place| place.starts_with("fetch"))).then(|| elsewhere.collect())
}

impl Expectation {
    pub fn new(shape: &RequestShape, workflow: &Workflow, given: &Given, repeats: bool) -> Self {
        let (mut inputs, mut numbers, mut options, mut of_lines) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut ids: BTreeMap<String, (Vec<String>, usize)> = BTreeMap::new();
        for field in &shape.fields {
            let mut allow = |allowed: Vec<String>| {
                let (all, count) = ids.entry(field.name.clone()).or_default();
                all.extend(allowed);
                *count += 1;
            };
            match &field.meaning {
                Meaning::Input { value } => {
                    let steps: Vec<_> = workflow.steps.iter().filter(|step| supplies(step, value)).collect();
                    if steps
                        .iter()
                        .filter_map(|step| step.action.target())
                        .any(|target| target.control.attribute("type") == "number")
                    {
                        numbers.push(field.name.clone());
                    }
                    if steps
                        .iter()
                        .any(|step| matches!(step.action, Action::Choose { .. } | Action::Click { .. }))
                    {
                        options.push(field.name.clone());
                    }
                    // A field that was added to must be sent with its own text too.
                    let adding = steps.iter().filter(|step| step.action.values().contains(value));
                    if let Some(whole) =
                        adding.filter_map(|step| given.added_to.get(&step.id).copied()).next_back()
                    {
                        inputs.push((field.name.clone(), whole.to_owned()));
                        continue;
                    }
                    let turns = |id| {
                        given.taken.iter().filter(move |(taken, _)| *taken == id).map(|(_, values)| *values)
                    };
                    // Where the steps were left out, the field has whatever the page gave it.
                    let all: Vec<&Values> = match steps.iter().find(|step| turns(step.id).next().is_some()) {
                        Some(step) if step.each.is_some() => {
                            of_lines.push(field.name.clone());
                            turns(step.id).collect()
                        }
                        None if !steps.is_empty() => Vec::new(),
                        _ => vec![given.values],
                    };
                    inputs.extend(all.into_iter().map(|values| (field.name.clone(), value.show(values))));
                }
                Meaning::Constant { value } => allow(vec![value.clone()]),
                Meaning::Echo { step, value: Some(value) } if given.doubted.contains(step) => {
                    allow(vec![value.clone()]);
                }
                Meaning::Echo { .. } | Meaning::Tick { .. } => {}
                Meaning::Reference { step, places, or } => {
                    let turns = given
                        .references
                        .iter()
                        .filter(|(own, _)| own == step)
                        .filter_map(|(_, carried)| ids_at(carried, places));
                    turns.for_each(|allowed| allow(allowed.into_iter().chain(or.clone()).collect()));
                }
            }
        }
        let values = given.values;
        let names = |fits: &dyn Fn(&Meaning) -> bool| {
            shape.fields.iter().filter(|field| fits(&field.meaning)).map(|field| field.name.clone()).collect()
        };
        Self {
            required: names(&|meaning| is_doubted(meaning, workflow, &given.doubted)),
            optional: names(&|meaning| is_unchanged(meaning, workflow, &given.unchanged)),
            shape: shape.clone(),
            inputs,
            numbers,
            options,
            of_lines,
            ticks: shape.fields.iter().filter_map(|field| tick_of(field, workflow, given)).collect(),
            ids,
            record: shape.hidden_ids.as_ref().map(|hidden| route::digest(&hidden.record.show(values))),
            repeats,
            released: false,
            is_strict: workflow
                .steps
                .iter()
                .any(|step| given.doubted.contains(&step.id) && step.action.values().is_empty())
                || (shape.route.method == route::SEND && workflow.key_inputs().is_empty()),
        }
    }

    pub fn other_record(&self, request: &Request) -> Option<String> {
        let sent = route::fields(request);
        self.ids.iter().find_map(|(name, (allowed, count))| {
            let own = sent.iter().filter(|(field, value)| field == name && !value.is_empty());
            // Several records may travel in one field, as in `ids=3,7`.
            let listed = |value: &String| {
                if *count > 1 && !allowed.contains(value) {
                    split_list(value).into_iter().map(str::to_owned).collect()
                } else {
                    vec![value.clone()]
                }
            };
            let values: Vec<String> = own.flat_map(|(_, value)| listed(value)).collect();
            let label = if name.starts_with('/') { "its address" } else { name.trim_start_matches('?') };
            // A list that mixes ids with other values, such as the arguments of a call, need only hold them.
            let mixed = name.ends_with("[]")
                && !wording::names_id(name)
                && values.iter().filter(|value| allowed.contains(value)).count() >= *count;
            match values.iter().find(|value| !allowed.contains(value)) {
                Some(value) if !mixed => Some(format!(
                    "{label} has \"{}\" where this row has \"{}\"",
                    clip(value, 60),
                    allowed.first().map_or("", String::as_str)
                )),
                None if values.is_empty()
                    && !request.partial
                    && !self.may_leave_out(name, request)
                    && allowed.iter().any(|id| !id.is_empty())
                    && !sent.iter().any(|(_, value)| allowed.contains(value)) =>
                {
                    Some(format!("{label} is missing"))
                }
                _ => None,
            }
        })
    }

    /// A script may send only what has changed. A `PUT` replaces the record, and would erase what it leaves out.
    fn may_leave_out(&self, name: &str, request: &Request) -> bool {
        request.channel != Channel::Document
            && request.method != "PUT"
            && self.optional.iter().any(|own| own == name)
    }

    fn lost_input(&self, request: &Request) -> Option<String> {
        let sent = route::fields(request);
        self.inputs.iter().find_map(|(name, wanted)| {
            // A page reads a number field as a number: an empty one as 0, and `010` as 10.
            let numeric = self
                .numbers
                .contains(name)
                .then(|| if wanted.is_empty() { Some(0.0) } else { wanted.parse::<f64>().ok() })
                .flatten();
            let same = |value: &String| {
                State::Text(wanted.clone()).survives_as(&State::Text(value.clone()))
                    || (numeric.is_some() && numeric == value.parse().ok())
                    || (self.options.contains(name) && is_code_of(value, wanted))
            };
            let of_line = self.of_lines.contains(name);
            let lines = if of_line && !wanted.is_empty() {
                self.inputs.iter().filter(|other| (&other.0, &other.1) == (name, wanted)).count()
            } else {
                1
            };
            let own: Vec<&String> = sent
                .iter()
                .filter(|(field, _)| {
                    field == name || (of_line && without_digits(field) == without_digits(name))
                })
                .map(|(_, value)| value)
                .collect();
            let carried = match own.as_slice() {
                [] => {
                    request.partial
                        || wanted.is_empty()
                        || self.may_leave_out(name, request)
                        || sent.iter().any(|(_, value)| same(value))
                }
                own => own.iter().filter(|value| same(value)).count() >= lines,
            };
            let has = own.first().map_or("", |value| value.as_str());
            (!carried).then(|| {
                format!("{name} has \"{}\" where this row has \"{}\"", clip(has, 60), clip(wanted, 60))
            })
        })
    }

    fn lost_tick(&self, request: &Request) -> Option<String> {
        let word = |on: bool| if on { "yes" } else { "no" };
        let is_lost = |tick: &&Tick| {
            // The browser leaves an unticked box out of a form. A script may leave out what hasn't changed.
            let is_left_out = tick.is_named_so
                && request.channel == Channel::Document
                && !request.partial
                && request.fields.iter().all(|(field, _)| *field != tick.field);
            route::tick(request, &tick.field).or(is_left_out.then_some(false)) == Some(!tick.on)
        };
        let Tick { field, on, .. } = self.ticks.iter().find(is_lost)?;
        Some(format!("{field} has \"{}\" where this row has \"{}\"", word(!on), word(*on)))
    }

    fn changed_field(&self, request: &Request) -> Option<String> {
        let shown = &self.shape.all_fields;
        if !self.is_strict || shown.is_empty() {
            return None;
        }
        let changed = request.fields.iter().find(|(name, value)| match shown.get(&without_digits(name)) {
            Some(digest) => !digest.is_empty() && *digest != fixed_value(request, name),
            None => as_tick(value) != Some(false) && !self.is_data(name, value),
        });
        let is_sent = |name: &String| request.fields.iter().any(|(field, _)| without_digits(field) == *name);
        let lost = || shown.iter().find(|(name, digest)| !digest.is_empty() && !is_sent(name));
        changed
            .map(|(name, value)| format!("{name} has \"{}\", unlike in the demonstration", clip(value, 60)))
            .or_else(|| lost().filter(|_| !request.partial).map(|(name, _)| format!("{name} is missing")))
    }

    /// Whether the request is of this kind, whatever row it is about.
    pub fn resembles(&self, request: &Request) -> bool {
        let is_sent = |field: &RequestField| request.fields.iter().any(|(name, _)| *name == field.name);
        request.method == self.shape.route.method
            && !self.shape.fields.is_empty()
            && self.shape.fields.iter().all(is_sent)
    }

    /// Whether the field holds something that the row has entered or chosen.
    pub fn is_data(&self, name: &str, value: &str) -> bool {
        let is_own = |field: &RequestField| {
            field.name == name && !matches!(field.meaning, Meaning::Constant { .. } | Meaning::Echo { .. })
        };
        self.shape.fields.iter().any(is_own) || self.inputs.iter().any(|(_, entered)| entered == value)
    }

    /// How the request differs from the demonstrated write, if it does.
    pub fn difference(&self, request: &Request) -> Option<String> {
        let sent = || route::fields(request).into_iter().map(|(name, _)| without_digits(&name));
        let absent = || {
            self.required
                .iter()
                .find(|name| !sent().any(|field| field == without_digits(name)))
                .map(|name| format!("{name} is missing"))
        };
        self.other_record(request)
            .or_else(|| self.lost_input(request))
            .or_else(|| self.lost_tick(request))
            .or_else(absent)
            .or_else(|| self.changed_field(request))
    }

    /// The request as far as it is known beforehand.
    pub fn describe(&self) -> String {
        let id = |name: &str| self.ids.get(name).and_then(|(allowed, _)| allowed.first());
        let input = |name: &str| self.inputs.iter().find(|(field, _)| field == name).map(|(_, value)| value);
        let route = &self.shape.route;
        let segment = |(place, segment)| {
            id(&format!("/{place}")).or(input(&format!("/{place}"))).map_or(segment, String::as_str)
        };
        let path: Vec<&str> = route.path.split('/').enumerate().map(segment).collect();
        let ids = self.ids.keys().filter_map(|name| Some((name, id(name)?)));
        let fields = ids
            .chain(self.inputs.iter().map(|(name, value)| (name, value)))
            .filter(|(name, _)| !name.starts_with('/'));
        let fields: Vec<String> =
            fields.map(|(name, value)| format!(" {name}={:?}", clip(value, 200))).collect();
        route::describe(&route.method, &path.join("/"), route::operation(route)) + &fields.concat()
    }
}
