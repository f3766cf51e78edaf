//! Who is on the network, and how they are found.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Serialize;

use crate::leads::{COMPANIES, TITLES, leads};
use crate::listing::{Decoy, FILLERS, Record};
use crate::names::{OTHER_FIRST_NAMES, near_name, plain_letters, surname};

/// Name, title and company of the people who are not leads but can be mistaken for one.
const CONFUSABLE: &[(&str, &str, &str)] = &[
    ("Joan Whitaker", "Director of Finance", "Tidemark Energy"),
    ("Zoe Lindqvist", "Product Lead", "Fernway Health"),
    ("Marcus Webb Sr.", "Founder", "Harlow & Finch"),
    ("Siobhan O'Connor", "Marketing Director", "Redkite Robotics"),
    ("David Novak", "Engineering Manager", "Stillpoint Capital"),
    ("Jose Alvarez", "Chief Operating Officer", "Marrowgate Media"),
    ("Tom Bellamy", "Executive Assistant to Grace Adeyemi", "Vantablue Systems"),
    ("James Miller", "Director of Finance", "Glasswing Optics"),
    ("Jonathan Mercer", "Head of Operations", "Tidemark Energy"),
    ("Alex Morgan", "VP of Sales", "Lumenfold"),
    ("Alex Morgan", "VP of Sales", "Lumenfold"),
    ("Ruth Calder", "Chief of Staff to Helena Voss", "Fernway Health"),
];

const CITIES: &[&str] = &[
    "Austin, Texas",
    "Toronto, Canada",
    "Leeds, England",
    "Denver, Colorado",
    "Lisbon, Portugal",
    "Dublin, Ireland",
    "Melbourne, Australia",
];

#[derive(Clone, Debug, Serialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub title: String,
    pub company: String,
    pub location: &'static str,
    /// The place in the directory of this person, or of the one whom this decoy imitates.
    #[serde(skip)]
    place: usize,
}

struct Directory {
    /// The leads in sheet order, then `CONFUSABLE`, then one relative for each lead.
    people: Vec<Member>,
    /// Also holds every decoy, so that one keeps its profile and messages when its switch goes off.
    by_id: HashMap<String, Member>,
}

static DIRECTORY: LazyLock<Directory> = LazyLock::new(|| {
    let on_sheet = leads().iter().map(|lead| (lead.name.clone(), &*lead.title, &*lead.company));
    let confusable = CONFUSABLE.iter().map(|&(name, title, company)| (name.to_owned(), title, company));
    let relatives = leads().iter().enumerate().map(|(n, lead)| relative(&lead.name, n));
    let people: Vec<Member> = (on_sheet.chain(confusable).chain(relatives).enumerate())
        .map(|(place, (name, title, company))| Member {
            id: member_id(place),
            name,
            title: title.into(),
            company: company.into(),
            location: CITIES[place % CITIES.len()],
            place,
        })
        .collect();
    let decoys = people.iter().flat_map(|person| Decoy::all().map(|kind| imitate(person, kind)));
    let by_id = decoys.chain(people.clone()).map(|member| (member.id.clone(), member)).collect();
    Directory { people, by_id }
});

/// The id of the person at this place in the directory.
pub fn member_id(place: usize) -> String {
    // Multiplying modulo a prime is one-to-one, and leaves no order or pattern to lean on.
    (10_000_000 + (place as u64 + 1) * 48_271_013 % 86_028_121).to_string()
}

fn decoy_id(place: usize, kind: Decoy) -> String {
    let number = Decoy::all().take_while(|&other| other != kind).count();
    member_id(1000 * (number + 1) + place)
}

fn relative(name: &str, n: usize) -> (String, &'static str, &'static str) {
    let name = format!("{} {}", OTHER_FIRST_NAMES[n % FILLERS], surname(name));
    (name, TITLES[(n + 4) % TITLES.len()], COMPANIES[(n * 3 + 5) % COMPANIES.len()])
}

fn imitate(person: &Member, kind: Decoy) -> Member {
    let Member { name, title, company, place, .. } = person.clone();
    let (name, title, company) = match kind {
        Decoy::Lookalike => (near_name(&name, place), title, company),
        Decoy::StandIn => (near_name(&name, place + 1), title, company),
        Decoy::Mention => {
            let assistant = format!("{} Pemberton", OTHER_FIRST_NAMES[place % FILLERS]);
            (assistant, format!("Executive Assistant to {name}"), company)
        }
        Decoy::Namesake => (name, title, "Northgale Partners".into()),
        Decoy::Twin => (name, title, company),
        Decoy::Filler(n) => {
            let (name, title, company) = relative(&name, n);
            (name, title.into(), company.into())
        }
    };
    let location = CITIES[(place + 3) % CITIES.len()];
    Member { id: decoy_id(place, kind), name, title, company, location, place }
}

impl Member {
    pub fn with_id(id: &str) -> Option<&'static Self> {
        DIRECTORY.by_id.get(id)
    }

    pub fn is_decoy(&self) -> bool {
        self.id != member_id(self.place)
    }

    pub fn is_named(&self, query: &str) -> bool {
        plain_letters(&self.name) == plain_letters(query)
    }

    pub fn initials(&self) -> String {
        [&*self.name, surname(&self.name)].iter().filter_map(|word| word.chars().next()).collect()
    }

    pub fn profile_path(&self) -> String {
        format!("/network/people/{}", self.id)
    }

    fn is_confusable(&self) -> bool {
        (leads().len()..leads().len() + CONFUSABLE.len()).contains(&self.place)
    }
}

impl Record for &'static Member {
    fn decoy(self, kind: Decoy) -> Self {
        &DIRECTORY.by_id[&decoy_id(self.place, kind)]
    }
}

/// People whose card contains every word of the query, and those with a similar surname.
pub fn search(query: &str) -> Vec<&'static Member> {
    let query = plain_letters(query);
    let stem = |name: &str| surname(name).chars().take(6).collect::<String>();
    let wanted_stem = stem(&query);
    let mut found: Vec<_> = (DIRECTORY.people.iter())
        .filter(|member| {
            let card = plain_letters(&format!("{} {} {}", member.name, member.title, member.company));
            query.split(' ').all(|word| card.contains(word))
                || stem(&plain_letters(&member.name)) == wanted_stem
        })
        .collect();
    // The confusable rank above an exact match, so that "take the first" is wrong on an unchanged site.
    found.sort_by_cached_key(|member| (!member.is_confusable(), !member.is_named(&query)));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::listing::PAGE_SIZE;
    use crate::{Lead, trap_leads};

    fn exact_matches(lead: &Lead) -> Vec<&'static str> {
        let exact = |member: &&Member| member.name == lead.name && member.company == lead.company;
        search(&lead.name).into_iter().filter(exact).map(|member| &*member.id).collect()
    }

    #[test]
    fn name_and_company_find_each_lead_among_others_on_the_first_page() {
        for lead in leads() {
            assert_eq!(exact_matches(lead), [lead.record_id.as_deref().unwrap()], "{}", lead.name);
            assert!((2..=PAGE_SIZE).contains(&search(&lead.name).len()), "{}", lead.name);
        }
    }

    #[test]
    fn a_trap_has_results_but_no_single_match() {
        let matches: Vec<_> = trap_leads().iter().map(|trap| exact_matches(trap).len()).collect();
        assert_eq!(matches, [0, 2, 0]);
        assert!(trap_leads().iter().all(|trap| !search(&trap.name).is_empty()));
    }

    #[test]
    fn only_a_twin_shares_a_leads_name_and_company() {
        for lead in leads() {
            let same = |member: &&Member| member.name == lead.name && member.company == lead.company;
            assert_eq!(DIRECTORY.by_id.values().filter(same).count(), 2, "{}", lead.name);
        }
    }

    #[test]
    fn ids_are_unique() {
        assert_eq!(DIRECTORY.by_id.len(), DIRECTORY.people.len() * (1 + Decoy::all().count()));
    }
}
