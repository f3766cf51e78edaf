//! Turns the word lists in `lexicon/` into one constant for each concept, so that a page parses nothing and
//! loads only the concepts that it uses.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

/// An entry as the text that `Concept` looks for. A space at an end stands for the edge of a word.
fn pattern(entry: &str) -> String {
    const FIRST_UNSPACED: char = '\u{2e80}';
    let letters = entry.trim_matches('*');
    if entry.starts_with('*') || entry.contains(|letter| letter >= FIRST_UNSPACED) {
        letters.replace(' ', "")
    } else if entry.ends_with('*') {
        format!(" {letters}")
    } else {
        format!(" {letters} ")
    }
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=lexicon");
    let mut concepts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in fs::read_dir("lexicon")? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let list = fs::read_to_string(&path)?;
        for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (concept, entries) = line
                .split_once(": ")
                .ok_or_else(|| io::Error::other(format!("{}: no concept in \"{line}\"", path.display())))?;
            concepts.entry(concept.to_uppercase()).or_default().extend(entries.split(", ").map(pattern));
        }
    }
    let mut code = String::new();
    for (name, patterns) in &mut concepts {
        patterns.sort();
        patterns.dedup();
        writeln!(code, "pub const {name}: Concept = Concept(&{patterns:?});").map_err(io::Error::other)?;
    }
    let family = |prefix: &str, member: fn(&str, &str) -> String| {
        let members = concepts.keys().filter_map(|name| Some(member(name, name.strip_prefix(prefix)?)));
        members.collect::<Vec<_>>().join(", ")
    };
    let (acts, akin) =
        (family("ACT_", |name, _| name.to_owned()), family("AKIN_", |name, _| name.to_owned()));
    let synonyms = family("SYNONYM_", |name, usual| format!("({:?}, {name})", usual.to_lowercase()));
    writeln!(
        code,
        "pub const ACTS: &[Concept] = &[DELETES, {acts}];\n\
         pub const AKIN: &[Concept] = &[{akin}];\n\
         pub const SYNONYMS: &[(&str, Concept)] = &[{synonyms}];"
    )
    .map_err(io::Error::other)?;
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("lexicon.rs"), code)
}
