//! Decimal numbers as people write them, kept as digits so that nothing is ever rounded.

/// A number without its grouping, currency sign or trailing zeros.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Number {
    negative: bool,
    whole: String,
    fraction: String,
}

impl Number {
    /// Reads `text` with `point` as its decimal mark. `0412` is an identifier, not a number, and a group
    /// of other than three digits means that the decimal mark is a different one.
    pub fn parse(text: &str, point: char) -> Option<Self> {
        let padding = |c: char| c.is_whitespace() || "$€£¥₹".contains(c);
        let text = text.trim_matches(padding);
        let unsigned = text.strip_prefix(['-', '−']);
        let digits = unsigned.unwrap_or(text).trim_start_matches(padding);
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, "0"));
        let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let grouped = groups.len() == 1 || (groups[0].len() <= 3 && groups[1..].iter().all(|g| g.len() == 3));
        let whole = groups.concat();
        let padded = whole.len() > 1 && whole.starts_with('0');
        (grouped && !padded && groups.iter().all(|group| all_digits(group)) && all_digits(fraction)).then(
            || Self {
                negative: unsigned.is_some(),
                whole,
                fraction: fraction.trim_end_matches('0').to_owned(),
            },
        )
    }

    /// Writes the number with at least `decimals` decimals.
    pub fn write(&self, point: char, group: Option<char>, decimals: usize) -> String {
        let mut text = String::from(if self.negative { "-" } else { "" });
        for (index, digit) in self.whole.chars().enumerate() {
            if index > 0 && (self.whole.len() - index).is_multiple_of(3) {
                text.extend(group);
            }
            text.push(digit);
        }
        if decimals > 0 || !self.fraction.is_empty() {
            text.push(point);
            text.push_str(&self.fraction);
            text.extend(std::iter::repeat_n('0', decimals.saturating_sub(self.fraction.len())));
        }
        text
    }
}
