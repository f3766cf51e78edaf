//! Tells a step that changes a stored record from one that fills in a new one, and so what an empty cell means.

use super::{Action, Step, Target, Workflow};
use crate::template::{Template, Values};

/// Whether the cell says to empty its field.
pub fn is_clear(cell: &str) -> bool {
    cell.trim().eq_ignore_ascii_case("[clear]")
}

/// Whether the control is one of the values that a field offers.
fn is_choice(target: &Target) -> bool {
    target.control.role == "option" || target.control.role.ends_with("radio")
}

fn leads_on(step: &Step) -> bool {
    matches!(step.action, Action::Click { .. } | Action::Press { .. })
        && (step.expect.loads_page || !step.expect.fetches.is_empty())
}

impl Workflow {
    /// The inputs with which a row begins its way to the record that the step at `place` works in. They are
    /// the outermost ones: a team, and not the member who is then picked in it.
    pub fn finding_inputs(&self, place: usize) -> Vec<&str> {
        let by_steps = (0..=place).map(|at| self.inputs_finding_at(at, place));
        let is_entered =
            |input: &&str| self.steps.iter().any(|step| step.action.inputs().any(|used| used == *input));
        let shown = self.steps[place..].iter().flat_map(|step| &step.identity);
        let only_shown = shown.flat_map(|field| field.value.inputs()).filter(|input| !is_entered(input));
        std::iter::once(self.start.path.inputs().collect())
            .chain(by_steps)
            .chain([only_shown.collect()])
            .find(|inputs: &Vec<&str>| !inputs.is_empty())
            .unwrap_or_default()
    }

    /// All the inputs that lead to the record of the last save, and none that is only a value to enter there.
    pub fn leading_inputs(&self) -> Vec<&str> {
        let Some(place) = self.steps.iter().rposition(|step| step.write.is_some()) else { return Vec::new() };
        let form = (0..place).find(|&at| self.is_saved(at)).unwrap_or(place);
        let (mut all, mut has_picked) =
            (self.start.path.inputs().chain(self.group_by.as_deref()).collect::<Vec<_>>(), false);
        for (at, step) in self.steps[..=place].iter().enumerate() {
            // A pick that leads nowhere, inside a record or a form that has been begun, is from a list of values.
            let is_around = (at == place || self.is_saved(at))
                && step
                    .action
                    .target()
                    .is_some_and(|target| !target.records.is_empty() && !is_choice(target));
            if is_around || (at < form && (!has_picked || leads_on(step))) {
                let found = self.inputs_finding_at(at, place);
                has_picked |= step.picks_record() && !found.is_empty();
                all.extend(found);
            }
        }
        let is_used =
            |input: &&str| self.steps.iter().any(|step| step.action.inputs().any(|used| used == *input));
        let shown = self.steps.iter().flat_map(|step| &step.identity).flat_map(|field| field.value.inputs());
        all.extend(shown.filter(|input| !is_used(input)));
        all
    }

    /// Whether the demonstration's last save came from a form that showed a stored record.
    pub fn edits_stored_record(&self) -> bool {
        let last = self.steps.iter().rposition(|step| step.write.is_some());
        last.is_some_and(|place| {
            self.saves_to_record(place) || self.steps[..=place].iter().any(|step| step.prefilled > 0)
        })
    }

    fn inputs_finding_at(&self, at: usize, place: usize) -> Vec<&str> {
        let step = &self.steps[at];
        if step.each.is_some() || step.signs_in() {
            return Vec::new();
        }
        let Some(target) = step.action.target() else { return step.action.inputs().collect() };
        let picked: Vec<&str> = target.key_inputs().collect();
        if !picked.is_empty() {
            let is_value = (is_choice(target) && !step.expect.loads_page) || self.takes_suggestion(at);
            return if is_value { Vec::new() } else { picked };
        }
        let is_looked_up = matches!(step.action, Action::Type { .. })
            && (at..place).any(|later| {
                leads_on(&self.steps[later]) && !(self.takes_suggestion(later) && self.is_saved(at))
            });
        if is_looked_up { step.action.inputs().collect() } else { Vec::new() }
    }

    /// Whether a write depends on what the step at `place` leaves in its field.
    fn is_saved(&self, place: usize) -> bool {
        let id = self.steps[place].id;
        self.steps.iter().flat_map(|step| &step.write).any(|write| write.holds.contains(&id))
    }

    /// Whether the step picks what was typed just before it, into a field that is then saved.
    fn takes_suggestion(&self, place: usize) -> bool {
        let picks = |input| self.steps[place].action.inputs().any(|picked| picked == input);
        place
            .checked_sub(1)
            .is_some_and(|typing| self.is_saved(typing) && self.steps[typing].action.inputs().any(picks))
    }

    /// Whether the step at `place` works in a record that the site has already.
    pub fn updates(&self, place: usize) -> bool {
        let step = &self.steps[place];
        let is_new_line = step.action.target().is_some_and(|target| target.line.is_some());
        !step.signs_in()
            && !is_new_line
            && (self.saves_to_record(place) || !self.finding_inputs(place).is_empty())
    }

    /// Whether the next save from `place` on goes to a record's own address.
    pub fn saves_to_record(&self, place: usize) -> bool {
        let save = self.steps[place..].iter().find_map(|step| step.write.as_ref());
        save.iter().flat_map(|write| &write.requests).any(|request| {
            matches!(&*request.route.method, "PUT" | "PATCH")
                || request.route.path.trim_end_matches('/').ends_with("/*")
        })
    }

    /// Whether the demonstration met stored values on its way to the step at `place`.
    fn showed_values(&self, place: usize) -> bool {
        self.steps[place].action.target().is_some_and(|target| !target.records.is_empty())
            || self.steps[..=place].iter().any(|step| step.prefilled > 0)
    }

    /// The inputs that the step at `place` takes its value from, if it leaves its field alone when they are
    /// all empty.
    pub fn sparing_inputs(&self, place: usize) -> Vec<&str> {
        let action = &self.steps[place].action;
        let is_cell = |value: &Template| value.as_input().is_some();
        let whole = || action.values().iter().filter_map(Template::as_input).collect();
        match action {
            Action::Type { text, adds: Some(_), .. } => text.inputs().collect(),
            _ if !self.updates(place) => Vec::new(),
            Action::Click { target } | Action::Tick { target, .. }
                if target.control.role.ends_with("radio") || self.takes_suggestion(place) =>
            {
                target.key_inputs().filter(|_| self.showed_values(place)).collect()
            }
            Action::Type { .. } | Action::Tick { .. } => whole(),
            // A blank form's select has no stored value to keep, only a first option that nobody asked for.
            Action::Choose { options, .. } if options.iter().all(is_cell) && self.showed_values(place) => {
                whole()
            }
            _ => Vec::new(),
        }
    }

    /// Whether a row with these cells leaves the field of the step at `place` as it is.
    pub fn spares(&self, place: usize, cells: &Values) -> bool {
        let is_empty = |input: &str| cells.get(input).is_some_and(|cell| cell.trim().is_empty());
        if !self.steps[place].action.inputs().any(is_empty) {
            return false;
        }
        let inputs = self.sparing_inputs(place);
        !inputs.is_empty() && inputs.into_iter().all(is_empty)
    }
}
