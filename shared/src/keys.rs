//! The names of keys, as a step gives them.

/// A Mac's own Control key. A plain `Control` is pressed as Command there.
pub const MAC_CONTROL: &str = "MacControl";

/// Splits `Control+Shift+s` into its modifiers and its key.
pub fn split_key(key: &str) -> (Vec<&str>, &str) {
    match key.rsplit_once('+') {
        Some((modifiers, name)) if !name.is_empty() => (modifiers.split('+').collect(), name),
        _ => (Vec::new(), key),
    }
}

/// The legacy key code, which many pages still read.
pub fn key_code(name: &str) -> u32 {
    match name {
        "Enter" => 13,
        "Escape" => 27,
        "End" => 35,
        "Home" => 36,
        "ArrowLeft" => 37,
        "ArrowUp" => 38,
        "ArrowRight" => 39,
        "ArrowDown" => 40,
        "Delete" => 46,
        "," => 188,
        "-" => 189,
        "." => 190,
        "/" => 191,
        // What an input method sends: a key went down, and the text comes separately.
        "Process" => 229,
        _ => name
            .chars()
            .next()
            .filter(|c| c.is_ascii_alphanumeric() || *c == ' ')
            .map_or(0, |c| u32::from(c.to_ascii_uppercase())),
    }
}
