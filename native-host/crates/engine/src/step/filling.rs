//! Judges whether a form has its record's values, from what it shows and what the demonstration showed.

use std::time::Duration;

use mimic_shared::protocol::page::Filling;
use mimic_shared::workflow::{Arrival, EMPTY, Fingerprint, Loading};

use crate::timeouts;

/// How a step's form was filled in the demonstration.
pub struct Demonstrated {
    pub count: usize,
    /// Absent from workflows that were taught before Mimic watched forms load.
    pub loading: Option<Loading>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    Nothing,
    /// Fewer values, as another record may well have.
    SomeValues,
    /// Nothing shows that the record's values have come, so the form must not be saved.
    TheRecord,
}

fn time_of(arrival: &Arrival) -> Duration {
    Duration::from_millis(arrival.after_ms.into())
}

impl Demonstrated {
    fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.loading.iter().flat_map(|loading| &loading.arrivals)
    }

    pub fn had_values(&self) -> bool {
        self.count > 0 || self.arrivals().next().is_some()
    }

    pub fn came_at_once(&self) -> bool {
        self.loading.as_ref().is_some_and(|loading| loading.at_once)
    }

    /// How long a page at rest may take to bring the values.
    pub fn time_limit(&self) -> Duration {
        self.arrivals().map(time_of).max().unwrap_or_default() * 2 + timeouts::LATE_VALUES
    }

    pub fn is_mostly_empty(&self, form: &Filling) -> bool {
        form.count * 2 < self.count
    }

    /// Selects and boxes have defaults on any form, so only text shows a record.
    pub fn is_blank(&self, form: &Filling) -> bool {
        self.is_mostly_empty(form) && !form.has_text
    }

    pub fn has_new_message(&self, form: &Filling) -> bool {
        let may_tell = !self.came_at_once() || self.is_blank(form);
        may_tell && self.loading.as_ref().is_some_and(|loading| form.messages > loading.messages)
    }

    /// `first` is the form as it was `waited` ago.
    pub fn lack(&self, first: &Filling, now: &Filling, waited: Duration) -> Lack {
        let is_unloaded =
            self.is_blank(now) || self.arrivals().any(|arrival| is_awaited(arrival, first, now, waited));
        match () {
            () if is_unloaded && !self.came_at_once() => Lack::TheRecord,
            () if is_unloaded || now.count < self.count => Lack::SomeValues,
            () => Lack::Nothing,
        }
    }
}

/// One field is enough to show an arrival, since a record may have no value for the others.
fn is_awaited(arrival: &Arrival, first: &Filling, now: &Filling, waited: Duration) -> bool {
    let has_arrived = |(key, placeholders): (&String, &Vec<Fingerprint>)| {
        let value = now.fields.get(key)?;
        // A form that began with values may begin with others today, such as the last record's.
        let is_final = placeholders == &[EMPTY]
            || first.fields.get(key).is_some_and(|was| was != value)
            || waited >= time_of(arrival) * 3 / 2;
        Some(!placeholders.contains(value) && is_final)
    };
    // A redesigned form may have none of the fields, and then only its count tells.
    arrival.placeholders.iter().filter_map(has_arrived).reduce(|a, b| a || b) == Some(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULT: Fingerprint = 7;
    const SECOND: Duration = Duration::from_secs(1);

    fn form(city: Fingerprint, phone: Fingerprint) -> Filling {
        let count = [city, phone].into_iter().filter(|value| *value != EMPTY).count();
        let fields = [("city".to_owned(), city), ("phone".to_owned(), phone)].into();
        Filling { count, has_text: count > 0, messages: 0, fields }
    }

    fn replacing(placeholder: Fingerprint) -> Demonstrated {
        let placeholders = ["city", "phone"].map(|key| (key.to_owned(), vec![placeholder])).into();
        let arrivals = vec![Arrival { after_ms: 2000, placeholders }];
        Demonstrated { count: 2, loading: Some(Loading { arrivals, ..Loading::default() }) }
    }

    #[test]
    fn defaults_never_pass_for_the_values_that_replace_them() {
        let (shown, defaults) = (replacing(DEFAULT), form(DEFAULT, DEFAULT));
        assert_eq!(shown.lack(&defaults, &defaults, SECOND * 60), Lack::TheRecord);
        assert_eq!(shown.lack(&defaults, &form(1, DEFAULT), SECOND), Lack::Nothing);
    }

    #[test]
    fn other_values_than_the_defaults_count_only_once_the_demonstrated_time_has_passed() {
        let (shown, stale) = (replacing(DEFAULT), form(1, 2));
        assert_eq!(shown.lack(&stale, &stale, SECOND), Lack::TheRecord);
        assert_eq!(shown.lack(&stale, &stale, SECOND * 3), Lack::Nothing);
    }

    #[test]
    fn a_blank_form_is_a_blank_record_only_where_values_come_at_once() {
        let blank = form(EMPTY, EMPTY);
        let at_once = Some(Loading { at_once: true, ..Loading::default() });
        assert_eq!(
            Demonstrated { count: 2, loading: at_once }.lack(&blank, &blank, SECOND),
            Lack::SomeValues
        );
        assert_eq!(Demonstrated { count: 2, loading: None }.lack(&blank, &blank, SECOND), Lack::TheRecord);
        assert_eq!(replacing(EMPTY).lack(&blank, &blank, SECOND), Lack::TheRecord);
        assert_eq!(replacing(EMPTY).lack(&blank, &form(1, EMPTY), SECOND), Lack::SomeValues);
    }
}
