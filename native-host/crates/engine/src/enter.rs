//! Gives fields their values, and reads them back.

use std::time::Duration;

use mimic_shared::protocol::page::{Act, Entered, Found, Look, PageReply, PageRequest, State};
use mimic_shared::run::Reason;
use mimic_shared::template::Template;
use mimic_shared::text::{as_tick, clip, same_label, split_list};
use mimic_shared::workflow::{Action, Edge, Step, StepId, is_clear};

use tokio::time::Instant;

use super::additions::Addition;
use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::permit::{Attempt, is_picked};
use super::row::Replay;
use super::second_look::can_look_again;
use super::upload;
use crate::browser::Browser;

/// How long a page may take to show a value that it was given.
const ECHO: Duration = Duration::from_millis(600);
const MAX_SPELLED: usize = 100;
const RESPELLED: &str = " If that is the same value, teach the task again and type it as the page spells it.";

fn shown(state: &State) -> String {
    match state {
        State::Text(text) => format!("\"{}\"", clip(text, 80)),
        State::Ticked(on) => if *on { "a tick" } else { "no tick" }.to_owned(),
        State::Chosen(labels) => format!("\"{}\"", labels.join(", ")),
    }
}

/// A box that is right already must not be clicked, and a field that saves itself would send nothing.
fn may_stand(step: &Step) -> bool {
    !matches!(step.action, Action::Type { .. } | Action::TypeSecret { .. }) || step.write.is_some()
}

impl<B: Browser> Replay<'_, B> {
    /// Whether it matters what the step's field holds beforehand.
    pub fn reads_first(&self, step: &Step) -> bool {
        may_stand(step)
            || step.action.adds().is_some()
            || self.workflow.check.is_some()
            || can_look_again(&self.workflow)
    }

    /// Carries out a step on the control that was found for it.
    pub async fn perform(&mut self, step: &Step, found: &Found) -> Outcome<Attempt> {
        let (act, wanted) = match &step.action {
            Action::Type { text, adds: Some(edge), .. } => {
                return self.add_text(step, found, &text.show(&self.values), *edge).await;
            }
            Action::Type { text, .. } => {
                let text = text.show(&self.values);
                (Act::Type { text: text.clone() }, State::Text(text))
            }
            Action::TypeSecret { secret, .. } => {
                let Some(text) = self.secret(secret, found).await? else { return Ok(Attempt::Stale) };
                let masked = State::Text("•".repeat(text.chars().count()));
                (Act::Type { text }, masked)
            }
            Action::Choose { .. } => {
                let Some(labels) = self.options(step, found).await? else { return Ok(Attempt::Stale) };
                (Act::Choose { labels: labels.clone() }, State::Chosen(labels))
            }
            Action::Tick { state, .. } => {
                self.boxes.insert(step.id, found.control.attribute("name").to_owned());
                (Act::Click, State::Ticked(as_tick(&state.show(&self.values)) == Some(true)))
            }
            Action::Upload { file, .. } => {
                let folder = self.shared.run.job().options.folder.as_deref().unwrap_or_default();
                let (act, name) = upload::read(&file.show(&self.values), folder)?;
                (act, State::Text(name))
            }
            Action::PickDate { date, layout, .. } => {
                return self.pick_date(step, found, &date.show(&self.values), layout).await;
            }
            Action::Drag { onto, native, .. } => return self.drag(step, found, onto, *native).await,
            Action::Read { target, reading } => return self.take(step, target, reading, found).await,
            Action::Print { .. } => return Ok(Attempt::Made),
            Action::Point { how, .. } => return self.act_on(step, found, &Act::Point { how: *how }).await,
            Action::Press { key, .. } => {
                return self.act_on(step, found, &Act::Press { key: key.clone() }).await;
            }
            _ => return self.act_on(step, found, &Act::Click).await,
        };
        let before = if self.reads_first(step) { self.read(step, found).await? } else { None };
        if before.as_ref().is_some_and(|before| wanted.survives_as(before))
            && !self.entered.contains_key(&step.id)
        {
            self.unchanged.extend(step.action.values().iter().flat_map(Template::inputs).map(str::to_owned));
        }
        if may_stand(step) && before.as_ref() == Some(&wanted) {
            return Ok(self.let_stand(step, found, wanted));
        }
        if let (Act::Choose { labels }, true) = (&act, step.write.is_some() || step.expect.loads_page) {
            self.foresee_options(step, found, labels).await?;
        }
        let attempt = self.act_on(step, found, &act).await?;
        // A page that takes the file for itself often empties the field.
        if matches!(act, Act::Upload { .. }) && matches!(attempt, Attempt::Made) {
            self.entered.insert(step.id, Entered { handle: found.handle, state: wanted });
        } else if matches!(attempt, Attempt::Made) {
            self.read_back(step, found, &act, wanted).await?;
        }
        Ok(attempt)
    }

    fn let_stand(&mut self, step: &Step, found: &Found, state: State) -> Attempt {
        self.mark = self.tab.mark();
        self.entered.insert(step.id, Entered { handle: found.handle, state });
        self.untouched = true;
        Attempt::Made
    }

    /// Types at the caret and never over the field, which keeps the formatting of a rich text.
    async fn add_text(&mut self, step: &Step, found: &Found, text: &str, edge: Edge) -> Outcome<Attempt> {
        let Some(State::Text(own)) = self.read(step, found).await? else { return Ok(Attempt::Stale) };
        let turn = (step.id, self.passes.get(&step.id).copied().unwrap_or_default());
        let Addition { typed, whole } = self.additions.plan(turn, &own, text, edge);
        let Some(text) = typed else { return Ok(self.let_stand(step, found, State::Text(whole))) };

        let act = Act::Type { text };
        let mut attempt = self.act_on(step, found, &act).await?;
        let (own, whole) = (State::Text(own), State::Text(whole));
        // Trusted text can be lost on its way. It is typed again only if none of it has come.
        if matches!(attempt, Attempt::Made) && step.write.is_none() && self.stays(step, found, &own).await? {
            attempt = self.act_on(step, found, &act).await?;
        }
        if matches!(attempt, Attempt::Made) {
            self.read_back(step, found, &act, whole).await?;
        }
        Ok(attempt)
    }

    /// Whether the field still holds `state` once it has had the time to show an entry.
    async fn stays(&mut self, step: &Step, found: &Found, state: &State) -> Outcome<bool> {
        let began = Instant::now();
        while self.read(step, found).await?.as_ref() == Some(state) {
            if began.elapsed() > ECHO {
                return Ok(true);
            }
            self.tab.change(f64::MAX, 50).await?;
        }
        Ok(false)
    }

    pub async fn read(&mut self, step: &Step, found: &Found) -> Outcome<Option<State>> {
        let Some(PageReply::State { state, references, .. }) =
            self.tab.ask_this(PageRequest::Read { handle: found.handle }).await?
        else {
            return Ok(None);
        };
        self.references.entry(step.id).or_default().extend(references);
        Ok(state)
    }

    /// A select that saves itself, or loads a page, sends its options' values before they can be read back.
    async fn foresee_options(&mut self, step: &Step, found: &Found, labels: &[String]) -> Outcome<()> {
        if let Some(PageReply::State { options, .. }) =
            self.tab.ask_this(PageRequest::Read { handle: found.handle }).await?
        {
            let values =
                options.into_iter().filter(|(label, _)| labels.contains(label)).map(|(_, value)| value);
            self.references
                .entry(step.id)
                .or_default()
                .extend(values.enumerate().map(|(place, value)| (format!("option/{place}"), value)));
        }
        Ok(())
    }

    async fn read_back(&mut self, step: &Step, found: &Found, act: &Act, wanted: State) -> Outcome<()> {
        let mut began = Instant::now();
        let mut typed_again =
            step.write.is_some() || step.action.adds().is_some() || !matches!(act, Act::Type { .. });
        let mut spelling = match act {
            Act::Type { text }
                if !typed_again
                    && !is_picked(&found.control)
                    && text.len() <= MAX_SPELLED
                    && !text.contains('\n') =>
            {
                Some(Act::Spell { text: text.clone() })
            }
            _ => None,
        };
        loop {
            let now = self.read(step, found).await?;
            match now {
                Some(now) if !wanted.survives_as(&now) && began.elapsed() > ECHO => {
                    // A mask may take nothing but single keys.
                    if let Some(spelled) = spelling.take() {
                        self.act_on(step, found, &spelled).await?;
                        began = Instant::now();
                        continue;
                    }
                    // Text has been typed again by now, but a second click could undo a first that was slow.
                    if step.write.is_none()
                        && (step.action.adds().is_some() || !matches!(act, Act::Type { .. }))
                    {
                        self.slow_down(step);
                    }
                    let instead = match now {
                        State::Ticked(true) => "stays ticked".to_owned(),
                        State::Ticked(false) => "doesn't keep its tick".to_owned(),
                        _ => format!("holds {} instead of {}", shown(&now), shown(&wanted)),
                    };
                    return Err(Halt::new(
                        Reason::ValueMismatch,
                        format!("The {} {instead}.", found.control),
                    ));
                }
                Some(now) if !wanted.survives_as(&now) => {
                    // Trusted text is lost without a word when the debugger drops or the page takes the focus away.
                    if !std::mem::replace(&mut typed_again, true) {
                        self.act_on(step, found, act).await?;
                    }
                    self.tab.change(f64::MAX, 50).await?;
                }
                // A field that the page has replaced is found and read again before the write.
                _ => {
                    self.entered.insert(step.id, Entered { handle: found.handle, state: wanted });
                    return Ok(());
                }
            }
        }
    }

    /// The labels of the options to choose. Each must be there exactly once.
    async fn options(&mut self, step: &Step, found: &Found) -> Outcome<Option<Vec<String>>> {
        let mut patience = Patience::new();
        loop {
            let reply = self.tab.ask_this(PageRequest::Read { handle: found.handle }).await?;
            let Some(PageReply::State { state: Some(state), options, .. }) = reply else { return Ok(None) };
            if let Some(labels) = self.for_no_value(step, state, &options) {
                return Ok(Some(labels));
            }
            let options: Vec<String> = options.into_iter().map(|(label, _)| label).collect();
            let labels: Outcome<Vec<String>> = self
                .listed(found, self.as_repaired(step).action.values(), &options)
                .iter()
                .map(|template| self.option(found, template, &options))
                .collect();
            // A field reads back its options in its own order.
            let labels = labels
                .map(|labels| options.iter().filter(|option| labels.contains(option)).cloned().collect());
            match labels {
                Err(halt)
                    if halt.reason != Reason::RecordAmbiguous
                        && patience.quiet(self.tab, false) < Duration::from_secs(1) =>
                {
                    self.tab.heed_stop()?;
                    self.tab.change(f64::MAX, 100).await?;
                }
                Err(halt) if halt.reason == Reason::ControlMissing && self.adopt_option(step, &options) => {}
                labels => return labels.map(Some),
            }
        }
    }

    /// What a select gets from a cell that has no value, if that isn't left to the options' wording. `[clear]`
    /// takes the option that sends nothing. An empty cell keeps what the record has chosen.
    fn for_no_value(&self, step: &Step, now: State, options: &[(String, String)]) -> Option<Vec<String>> {
        let ([value], State::Chosen(chosen)) = (step.action.values(), now) else { return None };
        let input = value.as_input().filter(|input| self.values.get(*input).is_some_and(String::is_empty))?;
        let row = &self.shared.run.job().rows[self.number - 1];
        if row.values.get(input).is_some_and(|cell| is_clear(cell)) {
            return options.iter().find(|(_, value)| value.is_empty()).map(|(label, _)| vec![label.clone()]);
        }
        let is_stored = chosen.iter().any(|label| options.first().is_some_and(|(first, _)| first != label));
        (is_stored && self.workflow.updates(self.place(step).checked_sub(1)?)).then_some(chosen)
    }

    /// A cell gives a list box several options, unless all of it is one.
    fn listed(&self, found: &Found, wanted: &[Template], options: &[String]) -> Vec<Template> {
        match wanted {
            [cell]
                if found.control.attributes.contains_key("multiple")
                    && cell.as_input().is_some()
                    && !options.iter().any(|label| cell.matches(label, &self.values)) =>
            {
                let spelled = |item: &str| {
                    options
                        .iter()
                        .find(|label| label.to_lowercase() == item.to_lowercase())
                        .map_or(item, String::as_str)
                        .into()
                };
                split_list(&cell.show(&self.values)).into_iter().map(spelled).collect()
            }
            _ => wanted.to_vec(),
        }
    }

    fn option(&self, found: &Found, template: &Template, options: &[String]) -> Outcome<String> {
        let (wanted, list) = (template.show(&self.values), &found.control);
        let mut fitting: Vec<&String> =
            options.iter().filter(|label| template.matches(label, &self.values)).collect();
        if fitting.is_empty() && wanted.is_empty() {
            // An empty cell is the option that says nothing, such as a row of dashes.
            fitting.extend(options.first().filter(|first| !first.contains(char::is_alphanumeric)));
        }
        let offered = || {
            clip(
                &options.iter().take(12).map(|label| format!("\"{label}\"")).collect::<Vec<_>>().join(", "),
                300,
            )
        };
        match (fitting.as_slice(), template.inputs().next()) {
            ([label], _) => Ok((*label).clone()),
            ([], Some(input)) if wanted.is_empty() => Err(Halt::new(
                Reason::InvalidInput,
                format!("{input} is empty, but the {list} needs one of {}.", offered()),
            )),
            ([], input) => {
                let reason = if input.is_some() { Reason::RecordMissing } else { Reason::ControlMissing };
                Err(Halt::new(reason, format!("The {list} has no \"{wanted}\". It offers {}.", offered())))
            }
            (several, _) => Err(Halt::new(
                Reason::RecordAmbiguous,
                format!("The {list} has \"{wanted}\" {} times.", several.len()),
            )),
        }
    }

    /// A field no longer holds its value. That is fine only if the page has redrawn it with the same one.
    pub async fn find_again(&mut self, id: StepId, mut now: Option<State>) -> Outcome<()> {
        let workflow = self.workflow.clone();
        let step = workflow.steps.iter().find(|step| step.id == id);
        let (Some(step), Some(target), Some(entered)) =
            (step, step.and_then(|step| step.action.target()), self.entered.get(&id).cloned())
        else {
            return Ok(());
        };
        let target = self.target_of(step, target);
        if now.is_none()
            && let (Look::Found(found), ..) = self.look(&target, &[]).await?
        {
            now = self.read(step, &found).await?;
            if now.as_ref().is_some_and(|now| entered.state.survives_as(now)) {
                self.entered.insert(id, Entered { handle: found.handle, ..entered });
                return Ok(());
            }
        }
        let control = &target.control;
        if now.as_ref().is_some_and(|now| !same_label(&shown(now), &shown(&entered.state))) {
            self.slow_down(step);
        }
        Err(Halt::new(
            Reason::ValueMismatch,
            match now {
                Some(now) => {
                    let (now, entered) = (shown(&now), shown(&entered.state));
                    let advice = if same_label(&now, &entered) { RESPELLED } else { "" };
                    format!(
                        "The page changed the {control} to {now} after Mimic had entered {entered}.{advice}"
                    )
                }
                None => format!("The {control} left the page after Mimic had filled it in."),
            },
        ))
    }
}
