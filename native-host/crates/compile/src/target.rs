//! Which record and which control a gesture was aimed at, in terms that hold for every row.

use mimic_shared::control::{CAPTION, Control, Kind};
use mimic_shared::record::{Field, KeyField, RecordKey};
use mimic_shared::template::{Part, Values, Varies};
use mimic_shared::text::{as_tick, has_digit, overlap};
use mimic_shared::trace::{Item, Sighting};
use mimic_shared::wording;
use mimic_shared::workflow::Target;

use super::bind::Row;
use super::own_name;

/// Starts the slot of a field on the page behind a dialog.
const BEHIND: char = '^';

/// For each cell that `fields` show, the one field that shows it best.
pub fn key_fields(fields: &[Field], row: &Row, allow_wordy: impl Fn(&Field) -> bool) -> Vec<KeyField> {
    let mut shown: Vec<(u8, KeyField)> = Vec::new();
    for field in fields {
        let Some(line) = row.line(&field.text, &field.label) else { continue };
        let labelled = line.template.inputs().any(|input| overlap(input, &field.label) > 0.0);
        let by_chance = !labelled && (field.text.chars().count() < 3 || as_tick(&field.text).is_some());
        // A piece of a line could be the start of a longer name, so the whole line is better where it fits.
        let rank = match (line.wordy, field.part) {
            _ if by_chance || (line.wordy && !allow_wordy(field)) => continue,
            (false, false) if line.template.as_input().is_some() => u8::from(!labelled && !field.title),
            (false, false) => 2,
            (false, true) => 3,
            (true, _) => 4,
        };
        shown.push((rank, KeyField::at(field, line.template)));
    }
    shown.sort_by_key(|(rank, _)| *rank);
    let mut keys: Vec<KeyField> = Vec::new();
    for (_, key) in shown {
        if key.value.inputs().any(|input| !shows(&keys, input)) {
            keys.push(key);
        }
    }
    keys
}

pub fn shows(keys: &[KeyField], column: &str) -> bool {
    keys.iter().any(|key| key.value.inputs().any(|input| input == column))
}

pub fn record_key(item: &Item, fields: Vec<KeyField>) -> RecordKey {
    let lines = item.fields.iter().filter(|field| !field.part);
    let mut other_labels: Vec<String> = lines.clone().map(|field| field.label.clone()).collect();
    other_labels.retain(|label| !label.is_empty() && fields.iter().all(|key| key.label != *label));
    other_labels.dedup();
    RecordKey { shape: item.shape.clone(), fields, other_labels, lines: lines.count() }
}

/// The records around the control that show the row's cells, outermost first. `changed` are the columns
/// that the workflow itself enters.
fn records(sighting: &Sighting, row: &Row, changed: &[String]) -> Vec<RecordKey> {
    let identifying = row.only(|cell| !wording::describes(&cell.column) && !changed.contains(&cell.column));
    let keys = |item: &Item, row: &Row, wordy: bool| {
        let fields: Vec<Field> =
            item.fields.iter().filter(|field| !wording::describes(&field.label)).cloned().collect();
        key_fields(&fields, row, |_| wordy)
    };
    for (row, wordy) in [(&identifying, false), (row, false), (row, true)] {
        let mut records: Vec<RecordKey> = Vec::new();
        for item in sighting.items.iter().filter(|item| item.shape.listed) {
            let rest = row.only(|cell| !records.iter().any(|record| shows(&record.fields, &cell.column)));
            let fields = keys(item, &rest, wordy);
            if !fields.is_empty() {
                records.insert(0, record_key(item, fields));
            }
        }
        // A search with one result may draw it as no list at all.
        let shows_own_value = sighting.control.kind() == Kind::Text || sighting.control.role == "combobox";
        if records.is_empty() && !wordy && !shows_own_value && !sighting.control.submits {
            // A bar of buttons is no record: each row's button stands in another place in it.
            let is_own_name = |key: &KeyField| {
                matches!(&*sighting.control.role, "button" | "tab")
                    && key.value.matches(&sighting.control.name.to_string(), &row.values())
            };
            let alone = sighting.items.iter().map(|item| record_key(item, keys(item, row, false)));
            records.extend(
                alone
                    .filter(|record| !record.fields.iter().all(is_own_name))
                    .min_by_key(|record| std::cmp::Reverse(record.fields.len())),
            );
        }
        if !records.is_empty() {
            return records;
        }
    }
    Vec::new()
}

/// The entry of a list that the control belongs to, and the line that names it.
pub fn unbound_pick(sighting: &Sighting) -> Option<(&Item, &Field)> {
    let control = &sighting.control;
    let own_name = control.name.to_string();
    if matches!(control.kind(), Kind::Text | Kind::Select)
        || control.role.starts_with("menuitem")
        || ["nav", "header", "footer"].contains(&&*control.section.to_string())
    {
        return None;
    }
    sighting.items.iter().filter(|item| item.shape.listed).find_map(|item| {
        let is_button = |field: &Field| {
            field
                .slot
                .rsplit('>')
                .next()
                .is_some_and(|last| last.starts_with("button") || last.starts_with("label"))
        };
        let tells = |field: &&Field| {
            !field.part
                && !is_button(field)
                && !wording::describes(&field.label)
                && (control.twin.is_none() || field.text != own_name)
        };
        let lines: Vec<&Field> = item.fields.iter().filter(tells).collect();
        // A row that holds its own labels gives facts about one thing.
        let is_facts = lines.iter().any(|field| lines.iter().any(|label| label.text == field.label));
        let in_table =
            lines.iter().filter(|field| !field.label.is_empty()).count() >= 2 && item.shape.tag == "tr";
        let is_column = |field: &&Field| {
            !field.label.is_empty() && lines.iter().filter(|other| other.label == field.label).count() > 2
        };
        // A panel around a table is no card.
        let is_card = lines.len() >= 3
            && !lines.iter().any(is_column)
            && !control.submits
            && control.kind() != Kind::Tick;
        let title = lines.iter().find(|field| field.title).or(lines.first())?;
        // A value that has a box to itself is no name for that box.
        let is_value_alone = control.is_spot() && lines.len() == 1;
        ((control.twin.is_some() && !is_value_alone) || ((in_table || is_card) && !is_facts))
            .then_some((item, *title))
    })
}

/// `about` holds the lines of records picked earlier, which other rows won't show.
pub fn target(sighting: &Sighting, row: &Row, changed: &[String], about: &[String]) -> Target {
    let control = &sighting.control;
    let name = control.name.to_string();
    let mut records = records(sighting, row, changed);
    // A radio button is told by its own label, and so is a box whose label is the cell.
    let is_labelled = control.role.ends_with("radio") || row.line(&name, "").is_some();
    if control.kind() == Kind::Tick && is_labelled && records.iter().all(|record| record.lines == 1) {
        records.clear();
    }
    let choice = row
        .line(&name, &control.section.to_string())
        .filter(|line| !line.wordy && !matches!(control.kind(), Kind::Text | Kind::Select));
    if let Some((item, title)) = unbound_pick(sighting).filter(|_| records.is_empty() && choice.is_none()) {
        records.push(record_key(item, vec![KeyField::at(title, title.text.as_str().into())]));
    }
    let item =
        records.last().and_then(|record| sighting.items.iter().find(|item| item.shape == record.shape));
    let mut general = generalise(control, row, !records.is_empty(), &sighting.neighbours);
    if let Some(item) = item.filter(|_| !control.is_spot()) {
        // A name that is a whole line of the record varies as that line does.
        let line = row.line(&name, "").filter(|line| {
            !line.wordy && control.is_pressed() && item.fields.iter().any(|field| field.text == name)
        });
        general.name =
            own_name::in_any_record(line.map_or(general.name, |line| line.template), sighting, item);
        general.attributes.retain(|name, text| {
            name != CAPTION || !item.fields.iter().any(|field| field.title && field.text == *text)
        });
    } else if let Some(choice) = choice.filter(|_| item.is_none()) {
        general.name = choice.template;
    }
    if about.iter().any(|line| own_name::tells_of(&general.section, line)) {
        general.section = own_name::anything();
    }
    // What stands beside a plain element is the page's text, and often another record's.
    let is_data = |name: &&String| control.kind() == Kind::Plain || row.wording(name, false).is_bound();
    let neighbours = sighting.neighbours.iter().filter(|name| !is_data(name)).take(20).cloned().collect();
    Target {
        records,
        control: general,
        neighbours,
        surroundings: sighting.surroundings.clone(),
        ..Target::default()
    }
}

/// The control without whatever belongs to one row or one page load.
pub fn generalise(control: &Control, row: &Row, in_record: bool, neighbours: &[String]) -> Control {
    let name = control.name.to_string();
    let mut general = control.clone();
    general.section = row.wording(&control.section.to_string(), true);
    if matches!(control.kind(), Kind::Text | Kind::Select) {
        // A label such as "Message to Jane Doe" is about the record; one that is a cell is so by chance.
        let label = row.only(|cell| cell.text.contains(' ') || cell.is_distinctive()).wording(&name, false);
        general.name = if label.as_input().is_some() { name.as_str().into() } else { label };
    } else {
        // "Inbox (3)" is the same control at any count, but "Step 1" isn't "Step 2".
        let counted = row.wording(&name, true);
        let counts = in_record
            || (name.contains(['(', '$', '€', '£']) && !neighbours.iter().any(|other| counted.fits(other)));
        general.name = if counts { counted } else { row.wording(&name, false) };
    }
    let chosen = general.name.is_bound() && general.name.wording().is_empty();
    general.attributes.retain(|attribute, value| {
        let generated = value.starts_with([':', '«'])
            || value.starts_with("_r_")
            || value.chars().filter(char::is_ascii_digit).count() >= 3;
        let of_record = (in_record || chosen)
            && (has_digit(value) || matches!(attribute.as_str(), "href" | "id" | "value"));
        attribute == "type"
            || !(generated
                || of_record
                || (attribute == "href" && has_digit(value))
                || (value.contains(' ') && row.wording(value, false).is_bound()))
    });
    if in_record || chosen {
        general.twin = None;
    }
    general
}

/// A control that a repair found in one row, made to hold for all.
pub fn for_every_row(control: &Control, values: &Values, target: &Target) -> Control {
    let mut general =
        generalise(control, &Row::from_values(values), !target.records.is_empty(), &target.neighbours);
    if target.control.section.matches_wording(&control.section.to_string(), values) {
        general.section = target.control.section.clone();
    }
    general
}

/// What the page or dialog shows of `row`'s cells. The page behind a dialog counts only if the dialog is silent.
pub fn identity(context: &[Field], row: &Row) -> Vec<KeyField> {
    let echoes_search = |field: &Field| wording::searches(&row.wording(&field.text, false).wording());
    // The pages that were seen last make such a line, or stand in like places.
    let lists_others = |field: &Field| {
        let phrases = row.line(&field.text, "").map_or(0, |line| {
            line.template
                .parts()
                .iter()
                .filter(|part| **part == Part::Varies { varies: Varies::Phrase })
                .count()
        });
        phrases > 1
            || (field.part
                && context.iter().any(|other| other.slot == field.slot && other.text != field.text))
    };
    let of = |behind: bool| {
        let mut fields = context.to_vec();
        fields.retain(|field| field.slot.starts_with(BEHIND) == behind && !echoes_search(field));
        let keys = |fields: &[Field]| key_fields(fields, row, |field| field.title || field.text.len() < 120);
        let all = keys(&fields);
        fields.retain(|field| !lists_others(field));
        let own = keys(&fields);
        if all.iter().flat_map(|key| key.value.inputs()).all(|column| shows(&own, column)) {
            own
        } else {
            all
        }
    };
    Some(of(false)).filter(|keys| !keys.is_empty()).unwrap_or_else(|| of(true))
}
