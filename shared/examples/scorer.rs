//! Runs the scorer for `cargo xtask bench heal`: sites as JSON on standard input, picks on standard output.
//! The arguments are thresholds to try after the product's own.

use mimic_shared::control::Control;
use mimic_shared::heal::score::{BAR, Bar, is_newcomer, score, winner};
use mimic_shared::heal::surroundings::{Surroundings, mention};
use mimic_shared::template::Values;
use mimic_shared::text::same_label;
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

/// A recording notes the page's other controls. Of the old page, the data has only those of the other cases.
fn recorded(old: &Element, site: &Site) -> Surroundings {
    let (own, name) = (surroundings(old), old.control.name.to_string());
    let others = site.cases.iter().map(|case| &case.old).filter(|other| !own.coincides(&surroundings(other)));
    let names = others.map(|other| other.control.name.to_string()).filter(|other| !same_label(other, &name));
    Surroundings { others: names.map(|other| mention(&other, None)).collect(), ..own }
}

fn picks(site: &Site, bars: &[Bar]) -> Vec<Vec<[Option<usize>; 2]>> {
    let around: Vec<Surroundings> = site.candidates.iter().map(surroundings).collect();
    let of_case = |Case { old, removed }: &Case| {
        let (was, values) = (recorded(old, site), Values::new());
        let rate = |new: &Control, is: &Surroundings| {
            // A run considers only what is drawn on the page.
            let [left, top, width, height] = is.area;
            let is_shown = width > 0 && height > 0 && left + width > 0 && top + height > 0;
            let is_candidate = is_shown && is_newcomer((&old.control, &was), new, &values);
            if is_candidate { score((&old.control, &was), (new, is), &values) } else { 0.0 }
        };
        let scored: Vec<_> =
            site.candidates.iter().zip(&around).map(|(new, is)| (rate(&new.control, is), is)).collect();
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
