//! What a link's address says about where it leads, next to the address of its page.

use super::Direction;
use super::cue::names_act;
use crate::lexicon::{NOT_A_PAGE, PAGE, PAGE_CURSOR, PAGE_PARAMETER, PAGE_SIZE};
use crate::request::{decode_segment, split_url};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// A script decides.
    Unknown,
    Here,
    /// A number that is called a page or an offset moves to its neighbour.
    Page(Direction),
    /// Such a number jumps, or a cursor changes.
    Paging,
    /// A number of another name moves as a page's would: from nothing to 2, or by the length of the list.
    Step(Direction),
    /// A number moves by one from this, as a record's id would too.
    Count(Direction, usize),
    /// The same path with other parameters.
    Variant,
    OtherPath,
    /// Another site, record or date, or an act.
    Away,
}

/// Stands for the name of a number at the end of a path.
const LAST_SEGMENT: &str = "/";

#[derive(Default)]
struct Address<'a> {
    origin: &'a str,
    path: Vec<&'a str>,
    parameters: Vec<(&'a str, &'a str)>,
}

struct Change<'a> {
    name: String,
    from: Option<&'a str>,
    to: Option<&'a str>,
}

fn names_page(name: &str) -> bool {
    (PAGE.is_in(name) || PAGE_PARAMETER.is_in(name)) && !PAGE_SIZE.is_in(name)
}

impl<'a> Address<'a> {
    /// `/page/2`, `/page-2.html` and `#/list?page=2` all have a parameter called page.
    fn parse(url: &'a str) -> Self {
        let (page, fragment) = url.split_once('#').unwrap_or((url, ""));
        let route = if fragment.contains(['/', '=']) { fragment } else { "" };
        let mut address = Self { origin: split_url(page).0, ..Self::default() };
        for part in [page.get(address.origin.len()..).unwrap_or_default(), route] {
            for word in part.split(['/', '?', '&']).filter(|word| !word.is_empty()) {
                match word.split_once('=') {
                    Some((_, "")) => {}
                    Some(parameter) => address.parameters.push(parameter),
                    None => address.add_segment(word),
                }
            }
        }
        if let Some(number) = address.path.pop_if(|last| last.parse::<usize>().is_ok()) {
            address.parameters.push((LAST_SEGMENT, number));
        }
        address
    }

    fn add_segment(&mut self, segment: &'a str) {
        let stem = segment.split('.').next().unwrap_or_default();
        let (name, number) = stem.split_at(stem.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        match self.path.last().copied() {
            _ if number.is_empty() => self.path.push(segment),
            _ if PAGE.is_all_of(name) => self.parameters.push((name, number)),
            Some(before) if name.is_empty() && PAGE.is_all_of(before) => {
                self.path.pop();
                self.parameters.push((before, number));
            }
            _ => self.path.push(segment),
        }
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.parameters.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    fn changes(&self, other: &Self) -> Vec<Change<'a>> {
        let added = other.parameters.iter().filter(|(name, _)| self.get(name).is_none());
        (self.parameters.iter().chain(added))
            .filter(|(name, _)| self.get(name).map(decode_segment) != other.get(name).map(decode_segment))
            .map(|(name, _)| Change { name: decode_segment(name), from: self.get(name), to: other.get(name) })
            .collect()
    }
}

impl Change<'_> {
    /// In `?page=checkout`, a page is a screen.
    fn turns_page(&self) -> bool {
        let is_number = self.to.is_none_or(|to| to.parse::<usize>().is_ok());
        PAGE_CURSOR.is_in(&self.name) || (names_page(&self.name) && is_number)
    }

    /// A link to another page may spell out filters that this page's address leaves unsaid.
    fn leads_away(&self, with_page: bool) -> bool {
        let is_subject = NOT_A_PAGE.is_in(&self.name) || names_page(&self.name);
        let changes_subject = is_subject && !self.turns_page() && !(with_page && self.from.is_none());
        changes_subject || self.to.is_some_and(|to| names_act(&self.name) || names_act(to))
    }

    fn step(&self, shown: usize) -> Option<Lead> {
        let number = |value: Option<&str>| value.map(str::parse::<usize>).transpose().ok();
        let (from, to) = (number(self.from)?, number(self.to)?);
        // The first page often goes without its number, which would be 1, or 0 for an offset.
        let (first, second) = (from.unwrap_or(1), to.unwrap_or(1));
        let by_one = first.abs_diff(second) == 1;
        let by_list = shown > 1 && second > first && to.unwrap_or(0) - from.unwrap_or(0) == shown;
        let direction = Direction::between(first, second);
        match (names_page(&self.name), from.and(to).is_some()) {
            (_, false) if first.max(second) < 2 => None,
            (true, _) if by_one || by_list => Some(Lead::Page(direction)),
            _ if PAGE_SIZE.is_in(&self.name) => None,
            (_, true) if by_one => Some(Lead::Count(direction, first)),
            _ => (by_one || by_list).then_some(Lead::Step(direction)),
        }
    }
}

/// `shown` is how many entries the list at `here` has.
pub fn lead(here: &str, link: &str, shown: usize) -> Lead {
    if !link.starts_with("http") {
        return Lead::Unknown;
    }
    let (own, other) = (Address::parse(here), Address::parse(link));
    let (changes, same_path) = (own.changes(&other), own.path == other.path);
    let acts = other.path.iter().any(|segment| !own.path.contains(segment) && names_act(segment));
    // The first page of another path is another list's.
    let is_past_first = |change: &Change| change.to.is_some_and(|to| !matches!(to, "0" | "1"));
    let pages = changes.iter().any(|change| change.turns_page() && (same_path || is_past_first(change)));
    if own.origin != other.origin || acts || changes.iter().any(|change| change.leads_away(pages)) {
        return Lead::Away;
    }
    let step = if let [change] = &changes[..] { change.step(shown).filter(|_| same_path) } else { None };
    match step {
        Some(step) => step,
        None if pages => Lead::Paging,
        None if !same_path || changes.iter().any(|change| change.name == LAST_SEGMENT) => Lead::OtherPath,
        None if !changes.is_empty() => Lead::Variant,
        None if link.contains('#') && !link.contains("#/") => Lead::Unknown,
        None => Lead::Here,
    }
}

pub fn changes_one_number(here: &str, link: &str) -> bool {
    let (own, other) = (Address::parse(here), Address::parse(link));
    let is_number = |change: &Change| change.to.or(change.from).is_some_and(|n| n.parse::<usize>().is_ok());
    own.path == other.path && matches!(&own.changes(&other)[..], [change] if is_number(change))
}
