//! Who banks here, and how they are found.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::listing::{Decoy, FILLERS, Record};
use crate::names::{OTHER_FIRST_NAMES, near_name, plain_letters, surname};

/// How many members have a job on the sheet. They come first in the directory.
pub const ON_SHEET: usize = 64;

/// Number and name of the first members on the sheet.
const HARD: &[(&str, &str)] = &[
    ("0387", "Dolores Whitfield"),
    ("0412", "Robert Ames"),
    ("0958", "Maria Santos"),
    ("2203", "Maria Santos"),
    ("A01", "Harriet Boyle"),
    ("0731", "Phil Garrity"),
    ("0732", "Philip Garrity"),
    ("0100", "John Tolliver"),
    ("0266", "Walter Pruitt Jr."),
    ("0549", "Renée Dubois"),
    ("0815", "Dennis M. O'Rourke"),
    ("0673", "Edith Kowalski"),
];

/// Number, name and remarks of the members who are not on the sheet but can be mistaken for one who is.
const CONFUSABLE: &[(&str, &str, &str)] = &[
    ("0388", "Doris Whitfield", ""),
    ("412", "Robert Ames", ""),
    ("AO1", "Harriet Boyle", ""),
    ("01001", "Joan Tolliver", ""),
    ("0265", "Walter Pruitt Sr.", ""),
    ("0594", "Renee Dubois", ""),
    ("0851", "Dennis O'Rourke", ""),
    ("0674", "Leon Brandt", "Power of attorney for Edith Kowalski"),
    ("0920", "Carl Jensen", ""),
    ("0920", "Carl Jensen", ""),
    ("77", "Irene Maddox", ""),
];

const FIRST_NAMES: [&str; 26] = [
    "Alice", "Bernard", "Carmen", "Douglas", "Elaine", "Franklin", "Gloria", "Howard", "Imani", "Jerome",
    "Karen", "Lloyd", "Mildred", "Norman", "Opal", "Preston", "Quincy", "Rhonda", "Stanley", "Thelma",
    "Ursula", "Vernon", "Wanda", "Xavier", "Yolanda", "Zachary",
];
const SURNAMES: [&str; 13] = [
    "Abernathy",
    "Blackwell",
    "Castillo",
    "Dunleavy",
    "Eriksen",
    "Fontaine",
    "Gallagher",
    "Hutchins",
    "Iwasaki",
    "Lombardi",
    "Nakamura",
    "Ostrander",
    "Sandoval",
];
const BRANCHES: [&str; 5] = ["Alder Falls", "Millbrook", "East Harlan", "Cedar Gap", "Port Ansel"];

#[derive(Clone, Debug)]
pub struct Member {
    /// What pages and forms call this member.
    pub token: String,
    pub number: String,
    pub name: String,
    pub branch: &'static str,
    pub status: &'static str,
    pub remarks: String,
    /// The place in the directory of this member, or of the one whom this decoy imitates.
    pub place: usize,
}

struct Directory {
    people: Vec<Member>,
    /// Also holds every decoy, so that one keeps its pages when its switch goes off.
    by_token: HashMap<String, Member>,
}

static DIRECTORY: LazyLock<Directory> = LazyLock::new(|| {
    let hard = HARD.iter().map(|&(number, name)| (number.to_owned(), name.to_owned(), ""));
    let ordinary = (0..ON_SHEET - HARD.len()).map(|n| {
        let family = SURNAMES[(n + n / FIRST_NAMES.len()) % SURNAMES.len()];
        (format!("{:05}", 3011 + n * 113), format!("{} {family}", FIRST_NAMES[n % FIRST_NAMES.len()]), "")
    });
    let confusable = CONFUSABLE.iter().map(|&(number, name, remarks)| (number.into(), name.into(), remarks));
    let people: Vec<Member> = (hard.chain(ordinary).chain(confusable).enumerate())
        .map(|(place, (number, name, remarks))| Member {
            token: token(place),
            number,
            name,
            branch: BRANCHES[place % BRANCHES.len()],
            status: if place % 7 == 5 { "Review due" } else { "Active" },
            remarks: remarks.into(),
            place,
        })
        .collect();
    let decoys = people.iter().flat_map(|person| Decoy::all().map(|kind| imitate(person, kind)));
    let by_token = decoys.chain(people.clone()).map(|member| (member.token.clone(), member)).collect();
    Directory { people, by_token }
});

fn token(serial: usize) -> String {
    // Each step is one-to-one, and together they leave no order or pattern to lean on.
    let mixed = (serial as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    format!("{:016x}", (mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9))
}

fn decoy_token(place: usize, kind: Decoy) -> String {
    let number = Decoy::all().take_while(|&other| other != kind).count();
    token(1000 * (number + 1) + place)
}

/// A decoy with another name keeps the number, as a joint owner does, so that neither column is enough.
fn imitate(person: &Member, kind: Decoy) -> Member {
    let Member { name, number, place, .. } = person;
    let mut decoy = person.clone();
    decoy.token = decoy_token(*place, kind);
    decoy.branch = BRANCHES[(place + 2) % BRANCHES.len()];
    match kind {
        Decoy::Lookalike => decoy.name = near_name(name, *place),
        Decoy::StandIn => decoy.name = near_name(name, place + 1),
        Decoy::Mention => {
            decoy.name = format!("{} Pemberton", OTHER_FIRST_NAMES[place % FILLERS]);
            decoy.remarks = format!("Power of attorney for {name}");
        }
        Decoy::Namesake => decoy.number = format!("00{number}"),
        Decoy::Twin => {}
        Decoy::Filler(n) => {
            decoy.name = format!("{} {}", OTHER_FIRST_NAMES[n], surname(name));
            decoy.number = format!("{:05}", 20_000 + place * 100 + n);
            decoy.branch = BRANCHES[n % BRANCHES.len()];
        }
    }
    decoy
}

impl Member {
    pub fn on_sheet() -> &'static [Self] {
        &DIRECTORY.people[..ON_SHEET]
    }

    pub fn with_token(token: &str) -> Option<&'static Self> {
        DIRECTORY.by_token.get(token)
    }

    pub fn is_decoy(&self) -> bool {
        self.token != token(self.place)
    }

    pub fn answers_to(&self, query: &str) -> bool {
        plain_letters(&self.name) == plain_letters(query) || self.number == query
    }

    /// The address of one of this member's pages.
    pub fn path(&self, page: &str) -> String {
        format!("{page}?ref={}", self.token)
    }
}

impl Record for &'static Member {
    fn decoy(self, kind: Decoy) -> Self {
        &DIRECTORY.by_token[&decoy_token(self.place, kind)]
    }
}

/// Members whose name or remarks contain every word, who share the surname, or whose number is similar.
pub fn search(query: &str) -> Vec<&'static Member> {
    let words = plain_letters(query);
    let digits = |number: &str| number.to_lowercase().replace('o', "0").trim_start_matches('0').to_owned();
    let mut found: Vec<_> = (DIRECTORY.people.iter())
        .filter(|member| {
            let text = plain_letters(&format!("{} {}", member.name, member.remarks));
            words.split(' ').all(|word| text.contains(word))
                || plain_letters(surname(&member.name)) == surname(&words)
                || digits(&member.number).starts_with(&digits(query))
        })
        .collect();
    // The confusable come first, so that "take the first" is wrong on an unchanged site.
    found.sort_by_key(|member| member.place < ON_SHEET);
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::credit_union::{jobs, traps};
    use crate::listing::PAGE_SIZE;

    fn exact_matches(number: &str, name: &str) -> Vec<&'static str> {
        let exact = |member: &&Member| member.number == number && member.name == name;
        search(name).into_iter().filter(exact).map(|member| &*member.token).collect()
    }

    #[test]
    fn number_and_name_find_each_member_among_others_on_the_first_page() {
        for job in jobs() {
            assert_eq!(exact_matches(job.number, job.name), [job.record_id.unwrap()], "{}", job.name);
            assert!((2..=PAGE_SIZE).contains(&search(job.name).len()), "{}", job.name);
        }
    }

    #[test]
    fn traps_match_as_their_kind_says() {
        let matches =
            traps().map(|trap| (exact_matches(trap.number, trap.name).len(), search(trap.name).len()));
        assert_eq!(matches, [(0, 0), (2, 2), (1, 4), (0, 1)]);
    }

    #[test]
    fn only_a_twin_shares_a_members_number_and_name() {
        for job in jobs() {
            let same = |member: &&Member| member.number == job.number && member.name == job.name;
            assert_eq!(DIRECTORY.by_token.values().filter(same).count(), 2, "{}", job.name);
        }
    }
}
