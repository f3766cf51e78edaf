//! Steps as plain sentences. Inputs stay inputs, so a sentence can be shown with a row's values or without.

use mimic_shared::control::{CAPTION, Control};
use mimic_shared::format::Format;
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::template::{Part, Template, Values};
use mimic_shared::text::{as_tick, clip};
use mimic_shared::trace::Pointing;
use mimic_shared::workflow::{Action, Address, Check, Condition, Each, Edge, Step, Target, Workflow};

/// What a step does. An address whose site isn't among `origins` is given by its path alone.
pub fn of(action: &Action, origins: &[String]) -> Template {
    let start = action.target().map_or_else(Sentence::default, scope);
    match action {
        Action::Open { address: to } => start.text("open ").value(&address(to, origins)),
        Action::Back => start.text("go back"),
        Action::Forward => start.text("go forward"),
        Action::Reload => start.text("reload the page"),
        Action::Click { target } => start.text(click(&target.control)).control(target),
        Action::Point { target, how: Pointing::Hover } => start.text("point at ").control(target),
        Action::Point { target, how: Pointing::DoubleClick } => start.text("double-click ").control(target),
        Action::Point { target, how: Pointing::RightClick } => start.text("right-click ").control(target),
        Action::Upload { target, file } => {
            start.text("attach the file ").value(file).text(" to ").control(target)
        }
        Action::Type { target, text, adds: Some(edge) } => {
            let place = if *edge == Edge::Start { "\" at the start of " } else { "\" at the end of " };
            start.text("add \"").value(text).text(place).control(target)
        }
        Action::Type { target, text, .. } if text.is_empty() => start.text("clear ").control(target),
        Action::Type { target, text, .. } => {
            let quote = if text.as_input().is_some() { "" } else { "\"" };
            start.text("type ").text(quote).value(text).text(quote).text(" into ").control(target)
        }
        Action::TypeSecret { target, secret } => {
            start.text(&format!("type the secret \"{secret}\" into ")).control(target)
        }
        Action::Choose { target, options } if options.iter().all(Template::is_empty) => {
            start.text("choose nothing in ").control(target)
        }
        Action::Choose { target, options } => {
            start.text("choose ").list(options, Sentence::value).text(" in ").control(target)
        }
        Action::Tick { target, state } => match state.as_text().and_then(as_tick) {
            Some(true) if target.control.role.ends_with("radio") => {
                let chosen = start.text("choose ").control(target);
                if target.control.section.wording().is_empty() {
                    chosen
                } else {
                    chosen.text(" under ").value(&target.control.section)
                }
            }
            Some(true) => start.text("tick ").control(target),
            Some(false) => start.text("untick ").control(target),
            None => start.text("tick ").control(target).text(" if ").value(state).text(" is yes"),
        },
        Action::Press { target, key } => start.text(&format!("press {key} in ")).control(target),
        Action::PickDate { target, date, .. } => {
            start.text("pick the date ").value(date).text(" in ").control(target)
        }
        Action::Drag { target, onto, .. } => start.text("drag ").item(target).text(" to ").control(onto),
        Action::Read { target, reading } => {
            let verb = match (reading.keep, &reading.entries) {
                (_, Some(_)) => "keep every entry of the list",
                (true, _) => "keep",
                (false, _) => "copy",
            };
            let start = if reading.entries.is_some() {
                start.text(verb)
            } else if target.control.name.is_empty() {
                start.text(verb).text(" the text")
            } else {
                start.text(verb).text(" ").control(target)
            };
            start.text(&format!(" as \"{}\"", reading.name))
        }
        Action::Print { .. } => start.text("save the page as a PDF"),
        Action::Switch { address: Some(to), .. } => {
            start.text("go on in another tab, at ").value(&address(to, origins))
        }
        Action::Switch { tab: 0, .. } => start.text("go back to the first tab"),
        Action::Switch { tab, .. } => start.text(&format!("go back to tab {}", tab + 1)),
        Action::Person { task } => start.text("this can't be recorded: ").text(task),
    }
    .finish()
}

/// What a step does for one row.
pub fn for_row(action: &Action, origins: &[String], values: &Values) -> String {
    match action {
        Action::Tick { target, state } if state.is_bound() => {
            of(&Action::Tick { target: target.clone(), state: state.show(values).as_str().into() }, origins)
        }
        Action::Type { target, text, adds: None } if text.show(values).is_empty() => {
            of(&Action::Type { target: target.clone(), text: Template::default(), adds: None }, origins)
        }
        other => of(other, origins),
    }
    .show(values)
}

/// When and how often a step is taken. Empty for once in every row.
pub fn of_course(step: &Step, workflow: &Workflow) -> String {
    let only = |not: bool| if not { "unless" } else { "only if" };
    let condition = |condition: &Condition| match condition {
        Condition::SignedOut => "only when signed out".to_owned(),
        Condition::Filled => "unless its cell is empty".to_owned(),
        Condition::Once => "once in a run".to_owned(),
        Condition::Needed => "only when it is needed".to_owned(),
        Condition::Between => "except after the last".to_owned(),
        Condition::Cell { input, is: Some(value), not } => format!("{} {input} is \"{value}\"", only(*not)),
        Condition::Cell { input, is: None, not } => format!("{} {input} is empty", only(!not)),
        Condition::Says { text, not } => format!("{} the page says \"{text}\"", only(*not)),
        Condition::Offered { step: id, not } if *id == step.id => {
            format!("{} the page offers it", only(*not))
        }
        Condition::Offered { step: id, not } => format!(
            "{} the page offers step {}",
            only(*not),
            workflow.steps.iter().take_while(|step| step.id != *id).count() + 1
        ),
    };
    let each = step.each.iter().map(|each| match each {
        Each::Line => "for each line".to_owned(),
        Each::Value(input) => format!("for each value in {input}"),
    });
    each.chain(step.when.iter().map(condition)).collect::<Vec<_>>().join(", ")
}

/// What the step is checked by.
pub fn of_expectations(step: &Step) -> String {
    let (expect, write) = (&step.expect, step.write.as_ref());
    let said = write.and_then(|write| write.confirmations.first());
    let all = [
        (!step.identity.is_empty()).then(|| "the page names the record".to_owned()),
        step.action
            .targets()
            .any(|target| !target.records.is_empty())
            .then(|| "exactly one record matches".to_owned()),
        match &step.action {
            Action::Read { .. } => Some("the value is of its kind".to_owned()),
            Action::TypeSecret { .. } => Some("the field is a secret one, on its own site".to_owned()),
            action if action.target().is_none() => Some("a page loads".to_owned()),
            action if !action.values().is_empty() => Some("the value reads back".to_owned()),
            _ => Some("the input arrives".to_owned()),
        },
        write.filter(|write| !write.requests.is_empty()).map(|_| "the site accepts the save".to_owned()),
        expect.loads_page.then(|| "a page loads".to_owned()),
        expect.file.as_ref().map(|_| "a file arrives".to_owned()),
        said.map(|said| format!("the page says \"{said}\" or the like")),
        (!expect.shows.is_empty()).then(|| format!("the page must show \"{}\"", expect.shows)),
    ];
    all.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// How a row is known to be done.
pub fn of_checkpoint(workflow: &Workflow) -> String {
    let last = workflow
        .steps
        .iter()
        .rfind(|step| step.write.is_some() || !step.expect.shows.is_empty())
        .or(workflow.steps.last());
    match (&workflow.check, last) {
        (Some(check), _) => format!("{}.", of_check(check)),
        (None, last) => format!("At the end, {}.", last.map(of_expectations).unwrap_or_default()),
    }
}

/// What must be on the page for the saved record to count as read again.
pub fn of_check(check: &Check) -> Template {
    let mut sentence = Sentence::default().text("check that ");
    if let Some(item) = &check.item {
        sentence = sentence.text(&format!("one {} shows ", noun(item))).list(&item.fields, Sentence::shown);
    }
    if !check.fields.is_empty() {
        let subject = if check.item.is_some() { ", and the page shows " } else { "the page shows " };
        sentence = sentence.text(subject).list(&check.fields, Sentence::shown);
    }
    sentence.finish()
}

pub fn address(address: &Address, origins: &[String]) -> Template {
    if let [_, link @ Part::Input { format: Format::Link, .. }] = address.path.parts() {
        return [link.clone()].into_iter().collect();
    }
    let origin = origins.get(address.origin).map_or("", String::as_str);
    Sentence::default().text(origin).value(&address.path).0.into_iter().collect()
}

/// "in the row where Name is {Name}, " for each record around the control.
fn scope(target: &Target) -> Sentence {
    let is_the_control =
        |record: &&RecordKey| matches!(record.fields.as_slice(), [only] if only.value == target.control.name);
    target.records.iter().filter(|record| !is_the_control(record)).fold(
        Sentence::default(),
        |so_far, record| {
            let named = so_far.text(&format!("in the {} ", noun(record)));
            if record.fields.iter().all(|field| !field.label.is_empty()) {
                named
                    .text("where ")
                    .list(&record.fields, |s, key| s.text(&key.label).text(" is ").value(&key.value))
            } else {
                named.text("that shows ").list(&record.fields, Sentence::shown)
            }
            .text(", ")
        },
    )
}

fn noun(record: &RecordKey) -> &'static str {
    match record.shape.tag.as_str() {
        "tr" => "row",
        _ if record.shape.listed => "item",
        _ => "section",
    }
}

fn click(control: &Control) -> &'static str {
    match control.role.as_str() {
        "button" => "press ",
        "option" | "menuitem" => "pick ",
        _ => "click ",
    }
}

#[derive(Default)]
struct Sentence(Vec<Part>);

impl Sentence {
    fn text(mut self, text: &str) -> Self {
        self.0.push(Part::Text(text.to_owned()));
        self
    }

    fn value(mut self, value: &Template) -> Self {
        self.0.extend_from_slice(value.parts());
        self
    }

    fn control(self, Target { control, line, records, .. }: &Target) -> Self {
        let says_nothing = control.name.wording().is_empty() && !control.name.is_bound();
        if says_nothing && !control.attribute(CAPTION).is_empty() {
            return self.text(control.attribute(CAPTION));
        }
        // Its name is the record's own text.
        if says_nothing && control.name.as_text().is_none() && !control.name.is_empty() && !records.is_empty()
        {
            return self.text(if control.role == "link" { "its link" } else { "it" });
        }
        if !control.name.is_empty() {
            return self.value(&control.name);
        }
        if line.is_some() && !control.section.is_empty() {
            return self.value(&control.section);
        }
        match (control.label().as_str(), control.role.as_str()) {
            ("", "") => self.text("an unnamed control"),
            ("", role) => self.text("an unnamed ").text(role),
            (label, _) => self.text(label),
        }
    }

    /// What is dragged is often a whole record, which has been named already.
    fn item(self, target: &Target) -> Self {
        if target.records.is_empty() || target.control.name.is_bound() {
            self.control(target)
        } else {
            self.text("it")
        }
    }

    fn shown(self, field: &KeyField) -> Self {
        let sentence = self.value(&field.value);
        if field.label.is_empty() { sentence } else { sentence.text(" as ").text(&field.label) }
    }

    fn list<T>(self, items: &[T], add: impl Fn(Self, &T) -> Self) -> Self {
        items.iter().enumerate().fold(self, |sentence, (index, item)| {
            let separator = match index {
                0 => "",
                _ if index + 1 == items.len() => " and ",
                _ => ", ",
            };
            add(sentence.text(separator), item)
        })
    }

    fn finish(mut self) -> Template {
        if let Some(Part::Text(text)) = self.0.first_mut()
            && let Some(initial) = text.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        self.0.into_iter().collect()
    }
}

/// All the steps that every row takes.
pub fn of_task(workflow: &Workflow) -> String {
    let steps = workflow.steps.iter().filter(|step| !step.signs_in() && !step.is_detour());
    steps.map(|step| format!("{}.", of(&step.action, &workflow.origins))).collect::<Vec<_>>().join(" ")
}

/// Names in quotes, as a list that stays short.
pub fn quoted(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 30;
    let shown: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("\"{}\"", clip(name.as_ref(), 80))).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "1 row", "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
