//! Which of a request's values could be a secret in disguise: hashed, encrypted, scrambled or cut into pieces.
//! The rest are ids and words, which the host must see to tell whose record a write is for.

/// A hash of 128 bits has 39 digits, or 22 characters that change case and kind at random.
const LONGEST_NUMBER: usize = 19;
const LONGEST_MIXED_WORD: usize = 7;
const LONGEST_VALUE: usize = 64;
const MOST_WORDS: usize = 6;
/// One or two characters are part of a secret by chance.
const SHORTEST_PIECE: usize = 3;
const SHORTEST_SECRET: usize = 4;

/// Whether any of the values that a request has under one name could give `secret` away.
pub fn could_carry(values: &[&str], secret: &str) -> bool {
    let is_one_character = |value: &&str| value.chars().count() == 1 || value.parse::<u8>().is_ok();
    let spells_it_out =
        values.len() >= secret.chars().count().max(SHORTEST_SECRET) && values.iter().all(is_one_character);
    spells_it_out || values.iter().any(|value| !is_plain(value) || resembles(value, secret))
}

fn is_plain(value: &str) -> bool {
    let words = || value.split(|c| "-_.:/@ ".contains(c));
    is_standard_id(value)
        || (value.chars().count() <= LONGEST_VALUE
            && words().count() <= MOST_WORDS
            && words().all(is_plain_word))
}

/// A UUID or an object id of 96 bits. No hash is written either way.
fn is_standard_id(value: &str) -> bool {
    let groups: Vec<usize> = value.split('-').map(str::len).collect();
    matches!(groups[..], [8, 4, 4, 4, 12] | [24]) && value.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}

/// Too short to hold a secret, or a name with a number after it, either of which may be missing.
fn is_plain_word(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let humps = name.chars().zip(name.chars().skip(1)).filter(|(a, b)| a.is_lowercase() && b.is_uppercase());
    (word.len() <= LONGEST_MIXED_WORD && word.chars().all(char::is_alphanumeric))
        || (word.len() - name.len() <= LONGEST_NUMBER
            && name.chars().all(char::is_alphabetic)
            && humps.count() * 6 <= name.len())
}

/// A piece of the secret, or all of it with its characters swapped for others, reversed or written as codes.
fn resembles(value: &str, secret: &str) -> bool {
    let kinds = |text: &str| text.chars().map(|c| (c.is_alphabetic(), c.is_numeric())).collect::<Vec<_>>();
    let (own, wanted) = (kinds(value), kinds(secret));
    let codes = |write: fn(u8) -> String| secret.bytes().map(write).collect::<Vec<_>>().concat();
    let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let holds = |whole: &str, piece: &str| piece.len() >= SHORTEST_PIECE && whole.contains(piece);
    let value = bare(value);
    let forms = [bare(secret), codes(|byte| format!("{byte:02x}")), codes(|byte| byte.to_string())];
    holds(&bare(secret), &value)
        || forms.iter().any(|form| holds(&value, form))
        || (own.len() >= SHORTEST_PIECE && (own == wanted || own.iter().eq(wanted.iter().rev())))
}
