//! People's names, as every app varies and searches them.

use crate::listing::FILLERS;

/// Nobody on a sheet has one of these, so a person made from them is never their namesake.
pub const OTHER_FIRST_NAMES: [&str; FILLERS] = [
    "Adrian", "Beatriz", "Colin", "Delia", "Emeka", "Freya", "Gavin", "Hana", "Isaac", "Jolene", "Kofi",
    "Lucia", "Mateo", "Nadia", "Oscar", "Petra", "Quentin", "Rosa", "Soren", "Talia", "Ulrich", "Viola",
    "Warren",
];

pub fn near_name(name: &str, style: usize) -> String {
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    match style % 3 {
        0 if !name.ends_with('.') => format!("{name} Jr."),
        1 if !name.ends_with('.') => format!("{name}-Hale"),
        _ => format!("{first} R. {rest}"),
    }
}

pub fn surname(name: &str) -> &str {
    name.rsplit(' ').find(|word| !word.ends_with('.')).unwrap_or(name)
}

/// Lower case without accents, as a search engine sees text.
pub fn plain_letters(text: &str) -> String {
    let plain = |letter| match letter {
        'á' => 'a',
        'é' | 'ë' => 'e',
        'ü' => 'u',
        other => other,
    };
    text.to_lowercase().chars().map(plain).collect()
}
