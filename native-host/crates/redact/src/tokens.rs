//! Text that looks made by a random generator, as an access token does. So does many a record's id, which is why
//! only what a person types is judged this way.

const SHORTEST: usize = 16;
/// Serial and parcel numbers are in capitals, and shorter than this.
const SHORTEST_IN_CAPITALS: usize = 20;
/// Random letters with no digit among them pass for a long word until they reach this length.
const SHORTEST_WITHOUT_DIGITS: usize = 24;

/// The words of `text` that look like tokens. A link or an e-mail address is none, whatever id it has.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'(),;<>".contains(c))
        .filter(|word| !word.contains("://") && !word.contains('@'))
        .map(|word| word.trim_end_matches(['.', ':', '!', '?']))
        .filter(|word| is_token(word))
}

fn is_token(word: &str) -> bool {
    let runs: Vec<&str> = word.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let lengths: Vec<usize> = runs.iter().map(|run| run.len()).collect();
    let is_grouped = lengths == [8, 4, 4, 4, 12]
        || (lengths.len() >= 4 && lengths.iter().all(|length| *length >= 4 && *length == lengths[0]));
    runs.iter().any(|run| is_random(run, shortest(run)))
        || (is_grouped && is_random(&runs.concat(), SHORTEST))
}

fn shortest(run: &str) -> usize {
    if !run.contains(|c: char| c.is_ascii_digit()) {
        SHORTEST_WITHOUT_DIGITS
    } else if run.contains(|c: char| c.is_ascii_lowercase()) {
        SHORTEST
    } else {
        SHORTEST_IN_CAPITALS
    }
}

/// Words and numbers seldom change between capitals, small letters and digits. Random text keeps doing so.
fn is_random(run: &str, shortest: usize) -> bool {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let begins_word = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
    let changes =
        run.as_bytes().windows(2).filter(|pair| kind(pair[0]) != kind(pair[1]) && !begins_word(pair));
    run.len() >= shortest && changes.count() * 4 >= run.len()
}
