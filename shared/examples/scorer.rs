//! Runs the scorer for `cargo xtask bench heal`: sites as JSON on standard input, picks on standard output.
//! The arguments are thresholds to try after the product's own.

use mimic_shared::control::Control;
use mimic_shared::heal::score::{BAR, Bar, score, winner};
use mimic_shared::heal::surroundings::Surroundings;
use mimic_shared::template::Values;
use serde::Deserialize;

#[derive(Deserialize)]
struct Element {
    control: Control,
    around: String,
    area: [i32; 4],
}

#[derive(Deserialize)]
struct Case {
    old: Element,
    removed: Vec<usize>,
}

#[derive(Deserialize)]
struct Site {
    candidates: Vec<Element>,
    cases: Vec<Case>,
}

fn surroundings(element: &Element) -> Surroundings {
    Surroundings {
        area: element.area,
        words: Surroundings::words_of(&element.around, &element.control.name.to_string()),
        ..Surroundings::default()
    }
}

fn picks(site: &Site, bars: &[Bar]) -> Vec<Vec<[Option<usize>; 2]>> {
    let around: Vec<Surroundings> = site.candidates.iter().map(surroundings).collect();
    let of_case = |Case { old, removed }: &Case| {
        let was = surroundings(old);
        let scored: Vec<_> = site
            .candidates
            .iter()
            .zip(&around)
            .map(|(new, is)| (score((&old.control, &was), (&new.control, is), &Values::new()), is))
            .collect();
        let rest: Vec<_> = scored
            .iter()
            .enumerate()
            .filter(|(place, _)| !removed.contains(place))
            .map(|(_, one)| *one)
            .collect();
        bars.iter().map(|bar| [winner(&scored, *bar), winner(&rest, *bar)]).collect()
    };
    site.cases.iter().map(of_case).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bars = vec![BAR];
    for threshold in std::env::args().skip(1) {
        bars.push(Bar { threshold: threshold.parse()?, ..BAR });
    }
    let sites: Vec<Site> = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    println!("{}", serde_json::to_string(&sites.iter().map(|site| picks(site, &bars)).collect::<Vec<_>>())?);
    Ok(())
}
