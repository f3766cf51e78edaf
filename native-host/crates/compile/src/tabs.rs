//! Keeps the tabs that were part of the task, and marks where the work moved between them.

use mimic_judge::class::is_plain_read;
use mimic_judge::route;
use mimic_shared::request::Channel;
use mimic_shared::wording;

use super::timeline::{Deed, Moment};

/// The moments in tabs where something was done, without how each tab got to its first page. The tab that
/// the recording began in is 0 if it is among them.
pub fn of_the_task(mut moments: Vec<Moment>) -> Vec<Moment> {
    let acts = |moment: &Moment| matches!(moment.deed, Deed::Gesture(..) | Deed::Unrecordable(_));
    let matters = |moment: &Moment| {
        let mut sent = moment.effects.exchanges.iter().map(|exchange| &exchange.request);
        let sends = sent.any(|request| {
            !is_plain_read(request)
                && request.channel != Channel::Socket
                && (request.method != "POST" || wording::commits(route::verb_of(request)))
        });
        acts(moment)
            && (moment.tab == 0
                || (moment.enters() && !moment.searches())
                || moment.reads()
                || sends
                || moment.effects.file.is_some()
                || wording::commits(&moment.wording()))
    };
    let mut tabs: Vec<usize> =
        moments.iter().filter(|moment| matters(moment)).map(|moment| moment.tab).collect();
    tabs.sort_unstable();
    tabs.dedup();
    let mut begun = vec![false; tabs.len()];
    moments.retain_mut(|moment| {
        let Ok(tab) = tabs.binary_search(&moment.tab) else { return false };
        moment.tab = tab;
        begun[tab] |= acts(moment);
        begun[tab]
    });
    moments
}

pub fn with_switches(moments: Vec<Moment>) -> Vec<Moment> {
    let (mut all, mut visited) = (Vec::new(), vec![0]);
    for moment in moments {
        if visited.last() != Some(&moment.tab) {
            let address = (!visited.contains(&moment.tab)).then(|| moment.url.clone());
            all.push(Moment::new(Deed::Switch(moment.tab, address), moment.at, &moment.url, moment.tab));
            visited.push(moment.tab);
        }
        all.push(moment);
    }
    all
}
