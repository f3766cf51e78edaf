//! Explains what a demonstration repeats: by a cell that lists several values, or by rows that are one record.

use std::collections::HashSet;

use mimic_shared::text::{as_tick, file_name, has_digit, split_list};
use mimic_shared::trace::Gesture;
use mimic_shared::wording;
use mimic_shared::workflow::Each;
use mimic_sheet::Sheet;

use super::bind::Row;
use super::repeats::{RepeatFinder, Turns, value};
use super::spelling::Cell;
use super::timeline::{Deed, Moment, Repeat};
use super::which_row::row_at;

/// How far from the demonstrated row its other lines are looked for.
const NEAR: usize = 200;

pub struct Folded {
    pub moments: Vec<Moment>,
    /// The values of the first turn.
    pub row: Row,
    pub group: Option<Group>,
}

pub struct Group {
    pub column: String,
    /// The places of the demonstrated record's rows in the sheet.
    pub rows: Vec<usize>,
    /// How many of them were demonstrated.
    pub shown: usize,
}

fn spells(cell: &str, text: &str) -> bool {
    !cell.trim().is_empty()
        && (file_name(cell) == text
            || Cell::new("", cell).spelled_as(text).is_some_and(|spelling| spelling.is_whole()))
}

fn lists(cell: &str) -> Vec<&str> {
    Some(split_list(cell)).filter(|values| values.len() > 1).unwrap_or_default()
}

/// A comma may be part of a name, so it divides only codes.
fn surely_lists(cell: &str) -> bool {
    let values = lists(cell);
    let lists_codes = cell.contains(", ") && !values.is_empty() && values.into_iter().all(has_digit);
    cell.contains([';', '|', '\n']) || lists_codes
}

/// The one of `values` that the record of a tick or click shows.
fn record_named(moment: &Moment, values: &[&str]) -> Option<String> {
    let picks = matches!(moment.gesture()?, Gesture::Tick { on: true } | Gesture::Click);
    let record = moment.sighting()?.items.iter().find(|item| picks && item.shape.listed)?;
    let mut shown =
        values.iter().filter(|value| record.fields.iter().any(|field| spells(value, &field.text)));
    shown.next().filter(|_| shown.next().is_none()).map(|value| (*value).to_owned())
}

/// `index` is the demonstrated row's place in the sheet.
pub fn fold(moments: Vec<Moment>, sheet: &Sheet, index: usize) -> Folded {
    let mut folded = Folded { moments, row: row_at(sheet, index), group: None };
    let near = &sheet.rows[index.saturating_sub(NEAR)..sheet.rows.len().min(index + NEAR)];
    let listed = sheet.rows[index].cells.iter().flat_map(|cell| lists(cell));
    let known: HashSet<String> = near
        .iter()
        .flat_map(|row| &row.cells)
        .map(str::trim)
        .chain(listed)
        .filter(|cell| !cell.is_empty())
        .map(str::to_lowercase)
        .collect();
    while let Some(moments) = folded.once(sheet, index, &known) {
        folded.moments = moments;
    }
    folded.one_by_one();
    folded.each_listed();
    folded
}

impl Folded {
    /// Options that are chosen in one list and moved to another are moved one at a time, however many a row has.
    fn one_by_one(&mut self) {
        for at in 2..self.moments.len() {
            let [choice, mover, next] = &mut self.moments[at - 2..=at] else { continue };
            let Deed::Gesture(Gesture::Choose { labels }, list) = &mut choice.deed else { continue };
            let is_moved = list.control.attributes.contains_key("multiple")
                && choice.repeat.is_none()
                && mover.presses()
                && mover.effects.exchanges.is_empty()
                && mover.effects.changed
                && !wording::agrees("save", &mover.wording())
                && next.sighting().is_some_and(|next| !next.holding.contains(&list.element));
            let lists_them = |cell: &&mut Cell| {
                let values = split_list(&cell.text);
                !values.is_empty()
                    && values.len() == labels.len()
                    && values.iter().all(|value| labels.iter().any(|label| spells(value, label)))
            };
            if let Some(cell) = self.row.cells.iter_mut().find(lists_them).filter(|_| is_moved) {
                labels.truncate(1);
                cell.replace_text(labels[0].clone());
                choice.repeat =
                    Some(Repeat { each: Each::Value(cell.column.clone()), line: None, between: false });
                mover.repeat.clone_from(&choice.repeat);
            }
        }
    }

    /// A record that is ticked by a cell of one value is one of several, if other cells of that column list several.
    fn each_listed(&mut self) {
        let is_list = |cell: &&Cell| cell.others.iter().any(|other| surely_lists(other));
        for cell in self.row.cells.iter().filter(is_list) {
            let picks = |moment: &&mut Moment| {
                moment.repeat.is_none() && record_named(moment, &[&cell.text]).is_some()
            };
            let mut picks: Vec<&mut Moment> = self.moments.iter_mut().filter(picks).collect();
            if let [only] = &mut picks[..]
                && matches!(only.gesture(), Some(Gesture::Tick { .. }))
            {
                only.repeat =
                    Some(Repeat { each: Each::Value(cell.column.clone()), line: None, between: false });
            }
        }
    }

    fn once(&mut self, sheet: &Sheet, index: usize, known: &HashSet<String>) -> Option<Vec<Moment>> {
        let listed: Vec<&str> = sheet.rows[index].cells.iter().flat_map(|cell| lists(cell)).collect();
        let pick = |moment: &Moment| {
            let named = value(moment)
                .filter(|value| *value == moment.wording() && known.contains(&value.to_lowercase()));
            named.or_else(|| record_named(moment, &listed))
        };
        let shown = RepeatFinder { moments: &self.moments, picks: self.moments.iter().map(pick).collect() };
        let texts = |turns: &Turns| -> Vec<Vec<String>> {
            turns.iter().map(|turn| turn.iter().filter_map(|at| shown.value(*at)).collect()).collect()
        };
        let repetitions = shown.repetitions();
        for turns in &repetitions {
            if let Some((place, first)) = listing(&self.row, &texts(turns)) {
                self.row.cells[place].replace_text(first);
                return Some(shown.fold(turns, &Each::Value(self.row.cells[place].column.clone())));
            }
        }
        if self.group.is_some() {
            return None;
        }
        let outside = |turns: &Turns| -> Vec<String> {
            let others = shown.givers().into_iter().filter(|at| !turns.iter().any(|turn| turn.contains(at)));
            others.filter_map(|at| shown.value(at)).collect()
        };
        let repeated = repetitions
            .into_iter()
            .find_map(|turns| Some((record(sheet, index, &texts(&turns), &outside(&turns))?, turns)));
        let ((group, line), turns) = repeated.or_else(|| single_line(&shown, sheet, index))?;
        for (cell, own) in
            self.row.cells.iter_mut().zip(&sheet.rows[line].cells).filter(|(_, own)| !own.trim().is_empty())
        {
            if !cell.text.is_empty() && lists(own).contains(&&*cell.text) {
                continue;
            }
            cell.replace_text(own.trim().to_owned());
        }
        self.group = Some(group);
        Some(shown.fold(&turns, &Each::Line))
    }
}

/// The cell that lists one value for each turn, and the value of the first.
fn listing(row: &Row, turns: &[Vec<String>]) -> Option<(usize, String)> {
    row.cells.iter().enumerate().find_map(|(place, cell)| {
        let values = lists(&cell.text);
        let given = |turn: &Vec<String>| {
            values.iter().copied().find(|value| turn.iter().any(|text| spells(value, text)))
        };
        let given: Vec<&str> = turns.iter().map(given).collect::<Option<_>>()?;
        (given.len() == values.len() && values.iter().all(|value| given.contains(value)))
            .then(|| (place, given[0].to_owned()))
    })
}

/// Whether the later rows repeat the first one's cell, or leave it blank.
fn agree(sheet: &Sheet, rows: &[usize], column: usize) -> bool {
    let cell = |row: &usize| sheet.rows[*row].cells[column].trim();
    rows.iter().map(cell).all(|own| own.is_empty() || own == cell(&rows[0]))
}

/// The columns that could group the rows, with the demonstrated row's group. Likeliest first.
fn groupings(sheet: &Sheet, index: usize) -> Vec<(usize, Vec<Vec<usize>>, Vec<usize>)> {
    let by = |column: usize| {
        let groups = mimic_sheet::group(sheet.rows.iter().map(|row| &row.cells[column]));
        let own = groups
            .iter()
            .find(|group| group.contains(&index) && !sheet.rows[group[0]].cells[column].trim().is_empty())?
            .clone();
        Some((column, groups, own))
    };
    let mut all: Vec<_> = (0..sheet.columns.len().min(100)).filter_map(by).collect();
    all.sort_by_key(|(column, groups, own)| {
        (std::cmp::Reverse(groups.len()), !Cell::new("", &sheet.rows[own[0]].cells[*column]).is_distinctive())
    });
    all
}

/// The record whose rows the turns entered, and the row of the first turn. `once` is what else was entered.
fn record(sheet: &Sheet, index: usize, turns: &[Vec<String>], once: &[String]) -> Option<(Group, usize)> {
    let fit = |row: usize, turn: &[String]| {
        turn.iter().filter(|text| sheet.rows[row].cells.iter().any(|cell| spells(cell, text))).count()
    };
    // One row that has every turn's values is a record with a column for each line.
    if turns.iter().all(|turn| fit(index, turn) == turn.len()) && turns.iter().any(|turn| *turn != turns[0]) {
        return None;
    }
    groupings(sheet, index).into_iter().find_map(|(column, _, rows)| {
        let key = &sheet.rows[rows[0]].cells[column];
        if rows.len() > NEAR || turns[0].iter().any(|text| spells(key, text) && key.len() < 4) {
            return None;
        }
        // Rows that only share a status or the like are not one record, whatever was corrected twice.
        let is_shared = |text: &String| {
            let mut columns = (0..sheet.columns.len())
                .filter(|column| rows.iter().any(|row| spells(&sheet.rows[*row].cells[*column], text)))
                .peekable();
            columns.peek().is_none() || columns.any(|column| agree(sheet, &rows, column))
        };
        if as_tick(key).is_some_and(|_| !has_digit(key)) || !once.iter().all(is_shared) {
            return None;
        }
        let mut taken: Vec<usize> = Vec::new();
        for turn in turns {
            let best = rows
                .iter()
                .copied()
                .rev()
                .filter(|row| !taken.contains(row))
                .max_by_key(|row| fit(*row, turn))?;
            let is_new = turn
                .iter()
                .any(|text| !turns[0].contains(text) && fit(best, std::slice::from_ref(text)) == 1);
            if fit(best, turn) * 2 < turn.len() || (*turn != turns[0] && !is_new) {
                return None;
            }
            taken.push(best);
        }
        Some((Group { column: sheet.columns[column].clone(), rows, shown: turns.len() }, taken[0]))
    })
}

/// A demonstration of one line. The sheet shows that there can be more, and the form numbers its fields.
fn single_line(shown: &RepeatFinder, sheet: &Sheet, index: usize) -> Option<((Group, usize), Turns)> {
    let (givers, cells) = (shown.givers(), &sheet.rows[index].cells);
    let enters = |at: usize, column: usize| {
        value(&shown.moments[at]).is_some_and(|text| spells(&cells[column], &text))
    };
    let is_numbered = |at: &usize| {
        shown.moments[*at].sighting().is_some_and(|sighting| {
            let name = sighting.control.attribute("name");
            name.contains("[]")
                || name
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .split(['-', '_', '.', '[', ']'])
                    .any(|piece| piece.parse::<u8>().is_ok() && has_digit(piece))
        })
    };
    let turn: Vec<usize> =
        givers.iter().copied().skip_while(|at| !is_numbered(at)).take_while(is_numbered).collect();
    let of_line = |column: usize| turn.iter().any(|at| enters(*at, column));
    let of_record = |column: usize| !of_line(column) && givers.iter().any(|at| enters(*at, column));
    let (column, _, rows) = groupings(sheet, index).into_iter().find(|(column, groups, _)| {
        let agrees = |group: &Vec<usize>| {
            (0..sheet.columns.len()).filter(|other| of_record(*other)).all(|other| agree(sheet, group, other))
        };
        of_record(*column)
            && Cell::new("", &cells[*column]).is_distinctive()
            && groups.len() < sheet.rows.len()
            && groups.iter().take(NEAR).all(agrees)
    })?;
    (0..sheet.columns.len())
        .any(of_line)
        .then(|| ((Group { column: sheet.columns[column].clone(), rows, shown: 1 }, index), vec![turn]))
}
