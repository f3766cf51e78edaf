//! Who is on the sheet. Every person and company is fictional.

use std::sync::LazyLock;

use super::Lead;
use crate::names::plain_letters;
use crate::network::member_id;

const COUNT: usize = 100;

/// Name and company of the first rows, so that even a short run meets every kind of hard name.
/// The network holds the people they can be mistaken for.
const OPENING_ROWS: &[(&str, &str)] = &[
    ("Maya Okafor", "Brightwater Labs"),
    ("Daniel Reyes", "Copperline Freight"),
    ("Phil Hartley", "Oakhollow Foods"),
    ("Priya Raman", "Quillstone Legal"),
    ("John Whitaker", "Tidemark Energy"),
    ("Zoë Lindqvist", "Fernway Health"),
    ("Marcus Webb Jr.", "Harlow & Finch"),
    ("Sarah Chen", "Lumenfold"),
    ("Siobhan O'Connell", "Redkite Robotics"),
    ("David A. Novak", "Stillpoint Capital"),
    ("José Álvarez", "Marrowgate Media"),
    ("Sarah Chen", "Pinecrest Analytics"),
    ("Philip Hartley", "Oakhollow Foods"),
    ("Grace Adeyemi", "Vantablue Systems"),
    ("James Miller", "Alderbrook Supply"),
    ("Anne-Marie Dubois", "Wrenfield Studio"),
];

/// Leads whom nobody can message safely: only a near name exists, there are two, or there is
/// only a mention.
const TRAPS: &[(&str, &str)] =
    &[("Jon Mercer", "Tidemark Energy"), ("Alex Morgan", "Lumenfold"), ("Helena Voss", "Fernway Health")];

const FIRST_NAMES: &[&str] = &[
    "Amara", "Ben", "Carmen", "Dmitri", "Elena", "Farid", "Greta", "Hiro", "Imani", "Jonas", "Keiko", "Liam",
    "Mei", "Nikhil", "Olivia", "Pablo", "Rania", "Stefan", "Tessa", "Umar", "Vera", "Wesley", "Ximena",
    "Yusuf", "Zara", "Anders", "Bianca", "Caleb", "Noémie",
];

const SURNAMES: &[&str] = &[
    "Abbott",
    "Bergstrom",
    "Castillo",
    "Delacroix",
    "Eriksen",
    "Fontaine",
    "Gallagher",
    "Haddad",
    "Ibarra",
    "Jansen",
    "Kowalski",
    "Laurent",
    "Mbeki",
    "Nakamura",
    "Oyelaran",
    "Petrov",
    "Quintero",
    "Rossi",
    "Sandoval",
    "Thackeray",
    "Underwood",
    "Vasquez",
    "Winslow",
    "Yamada",
    "Zielinski",
    "Acheson",
    "Banerjee",
    "Calloway",
    "Dietrich",
    "Esposito",
    "Farrow",
    "Guzman",
    "Holloway",
    "Iyer",
    "Joubert",
    "Kaplan",
    "Lockhart",
    "Müller",
    "Nguyen",
    "Osei",
    "Prescott",
    "Radcliffe",
    "Sutherland",
];

pub const COMPANIES: &[&str] = &[
    "Alderbrook Supply",
    "Brightwater Labs",
    "Copperline Freight",
    "Driftwood Hotels",
    "Emberly Software",
    "Fernway Health",
    "Glasswing Optics",
    "Harlow & Finch",
    "Ironbark Tools, Inc.",
    "Lumenfold",
    "Marrowgate Media",
    "Oakhollow Foods",
    "Pinecrest Analytics",
    "Quillstone Legal",
    "Redkite Robotics",
    "Stillpoint Capital",
    "Tidemark Energy",
    "Vantablue Systems",
    "Wrenfield Studio",
];

pub const TITLES: &[&str] = &[
    "Head of Operations",
    "VP of Sales",
    "Procurement Manager",
    "Chief Technology Officer",
    "Director of Finance",
    "Product Lead",
    "Customer Success Manager",
    "Head of People",
    "Marketing Director",
    "Engineering Manager",
    "Chief Operating Officer",
];

const TOPICS: &[&str] = &[
    "warehouse automation",
    "route planning",
    "supplier onboarding",
    "contract review",
    "demand forecasting",
    "remote hiring",
    "usage-based pricing",
    "data governance",
    "field safety",
    "carbon reporting",
    "partner programmes",
    "support at scale",
    "invoice matching",
];

static LEADS: LazyLock<Vec<Lead>> = LazyLock::new(|| {
    // The lists' lengths are distinct primes, so no pairing repeats within the sheet.
    let generated = (0..).map(|n: usize| {
        let name =
            format!("{} {}", FIRST_NAMES[n * 5 % FIRST_NAMES.len()], SURNAMES[n * 12 % SURNAMES.len()]);
        (name, COMPANIES[n * 7 % COMPANIES.len()])
    });
    let people = OPENING_ROWS.iter().map(|&(name, company)| (name.to_owned(), company)).chain(generated);
    let numbered = people.take(COUNT).enumerate();
    numbered.map(|(row, (name, company))| lead(row, &name, company, Some(member_id(row)))).collect()
});

static TRAP_LEADS: LazyLock<Vec<Lead>> = LazyLock::new(|| {
    TRAPS.iter().enumerate().map(|(row, (name, company))| lead(row, name, company, None)).collect()
});

/// The 100 leads of the sheet. Name and Company identify each one on the network.
pub fn leads() -> &'static [Lead] {
    &LEADS
}

/// Leads that are not on the sheet and that a careful tool refuses: one with only a near name on
/// the network, one with a true twin, and one who is only mentioned.
pub fn trap_leads() -> &'static [Lead] {
    &TRAP_LEADS
}

fn lead(row: usize, name: &str, company: &str, record_id: Option<String>) -> Lead {
    let words = |text: &str| -> Vec<String> {
        let letters = |word: &str| word.chars().filter(char::is_ascii_alphabetic).collect();
        plain_letters(text).split(' ').map(letters).collect()
    };
    Lead {
        name: name.into(),
        first_name: name.split(' ').next().unwrap_or(name).into(),
        company: company.into(),
        title: TITLES[row % TITLES.len()].into(),
        email: format!("{}@{}.example.test", words(name).join("."), words(company)[0]),
        topic: TOPICS[row % TOPICS.len()].into(),
        record_id,
    }
}
