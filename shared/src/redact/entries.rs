//! Which secret each of a recording's gestures typed. A page reports only what all its secret fields hold, so
//! this follows the changes.

use crate::protocol::browser::Recognised;

/// What is left in a field that is being emptied key by key is no secret that anyone meant.
const SHORTEST: usize = 3;

#[derive(Default)]
pub struct Entries {
    /// Each gesture's time, and the values that appeared from then until the next, latest last.
    gestures: Vec<(f64, Vec<String>)>,
    /// What the last report added. A gesture is reported just after its own first key.
    added: Vec<String>,
}

/// The values of `all` that `others` doesn't have as often.
fn beyond(all: &[String], others: &[String]) -> Vec<String> {
    let mut rest = all.to_vec();
    for other in others {
        remove_last(&mut rest, other);
    }
    rest
}

fn remove_last(values: &mut Vec<String>, value: &str) {
    if let Some(place) = values.iter().rposition(|own| own == value) {
        values.remove(place);
    }
}

/// A field may put a number into groups as it is typed.
fn ungrouped(text: &str) -> String {
    let digits = text.replace([' ', '-'], "");
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits } else { text.trim().to_owned() }
}

impl Entries {
    pub fn fields_changed(&mut self, before: &[String], now: &[String]) {
        self.added = beyond(now, before);
        // A value that goes with nothing in its place was sent or hidden, and not corrected.
        if let Some((_, values)) = self.gestures.last_mut().filter(|_| !self.added.is_empty()) {
            for replaced in &beyond(before, now) {
                remove_last(values, replaced);
            }
            values.extend(self.added.iter().cloned());
        }
    }

    pub fn began(&mut self, at: f64) {
        let own = std::mem::take(&mut self.added);
        if let Some((_, earlier)) = self.gestures.last_mut() {
            for value in &own {
                remove_last(earlier, value);
            }
        }
        self.gestures.push((at, own));
    }

    /// The gestures that typed one of `texts`.
    pub fn recognise(&self, texts: &[String]) -> Vec<Recognised> {
        let texts: Vec<String> = texts.iter().map(|text| ungrouped(text)).collect();
        let place = |value: &String| {
            let value = Some(ungrouped(value)).filter(|value| value.chars().count() >= SHORTEST)?;
            texts.iter().position(|text| *text == value)
        };
        let of_gesture = |(at, values): &(f64, Vec<String>)| {
            Some(Recognised { at: *at, text: values.iter().rev().find_map(place)? })
        };
        self.gestures.iter().filter_map(of_gesture).collect()
    }
}
