//! Finds the saves that no request gives away: a link, a message over a socket, or a change in the page's memory.

use mimic_judge::class::{Carries, Occasion, is_plain_read};
use mimic_shared::request::Channel;
use mimic_shared::wording;

use super::timeline::{Exchange, Moment};
use super::traffic::{Demonstration, Traffic};

pub fn is_link(moment: &Moment) -> bool {
    moment
        .sighting()
        .is_some_and(|sighting| matches!(sighting.control.role.as_str(), "link" | "tab" | "option"))
}

/// The last message that the moment sent over a socket with something of the row in it.
fn socket_message<'a>(task: &Demonstration<'a, '_>, at: usize) -> Option<&'a Exchange> {
    let messages =
        task.moments[at].effects.exchanges.iter().filter(|own| own.request.channel == Channel::Socket);
    let carries = |message: &&Exchange| task.inputs[at].carried_by(&message.request);
    messages.filter(|message| carries(message) >= Carries::Record).max_by_key(carries)
}

fn could_save(task: &Demonstration, at: usize) -> bool {
    let (moment, next) = (&task.moments[at], task.moments.get(at + 1));
    let opens_form = next.is_some_and(|next| next.enters() && !next.searches());
    let yields = moment.effects.file.is_some() || next.is_some_and(Moment::reads);
    moment.presses()
        && matches!(task.occasions[at], Occasion::Press | Occasion::Navigation)
        && !moment.dismisses()
        && (!yields || wording::commits(&moment.wording()) || task.is_announced(at))
        && !opens_form
}

/// Whether the press saved something, whatever else did. A link such as "Add another" only leads somewhere.
fn plainly_saves(task: &Demonstration, at: usize) -> bool {
    let (moment, label) = (&task.moments[at], task.moments[at].wording());
    let is_worded = wording::commits(&label) && !wording::reads(&label);
    let sends_link = is_link(moment) && moment.effects.exchanges.iter().any(|own| own.redirect.is_some());
    (is_worded && (!is_link(moment) || wording::destroys(&label)))
        || (task.is_announced(at) && (is_worded || sends_link || socket_message(task, at).is_some()))
}

/// The act that a task which keeps nothing was done for.
fn last_act(task: &Demonstration, traffic: &[Traffic]) -> Option<usize> {
    let moments = task.moments;
    let presses = || (0..moments.len()).rev().filter(|at| could_save(task, *at));
    let is_entry = |at: &usize| matches!(task.occasions[*at], Occasion::Typing | Occasion::Choice);
    let last_entry = (0..moments.len()).rfind(is_entry);
    let is_worded = |at: &usize| {
        let label = moments[*at].wording();
        wording::commits(&label) && !wording::reads(&label)
    };
    let sends_form = |at: &usize| {
        last_entry.is_some_and(|entry| entry < *at)
            && !is_link(&moments[*at])
            && !wording::reads(&moments[*at].wording())
    };
    let likeliest = presses().find(is_worded).or_else(|| presses().find(sends_form));
    if task.goes_on || moments.iter().any(|moment| moment.effects.file.is_some() || moment.keeps()) {
        return likeliest;
    }
    let sends = |at: &usize| {
        socket_message(task, *at).is_some()
            || traffic[*at].reads.iter().any(|read| !is_plain_read(&read.request))
    };
    likeliest
        .or_else(|| presses().find(|at| task.is_announced(*at)))
        .or_else(|| presses().find(sends).filter(|at| last_entry < Some(*at)))
        .or_else(|| presses().next().max(last_entry))
}

pub fn mark_unseen_writes<'a>(task: &Demonstration<'a, '_>, traffic: &mut [Traffic<'a>]) {
    let last_seen = traffic.iter().rposition(|traffic| traffic.is_write);
    let is_candidate =
        |at: &usize| !traffic[*at].is_write && could_save(task, *at) && plainly_saves(task, *at);
    // Before a save that was seen, a button with no request only prepares it.
    let has_sent = |at: &usize| !task.moments[*at].effects.exchanges.is_empty() && task.is_announced(*at);
    let mut unseen: Vec<usize> = (0..traffic.len()).filter(is_candidate).filter(has_sent).collect();
    match last_seen {
        Some(seen) => unseen.extend((seen..traffic.len()).rfind(is_candidate)),
        None if unseen.is_empty() => unseen.extend(last_act(task, traffic)),
        None => unseen.extend(last_act(task, traffic).filter(|at| plainly_saves(task, *at))),
    }
    for at in unseen {
        let own = &mut traffic[at];
        if !std::mem::replace(&mut own.is_write, true) {
            let is_prompted =
                |sent: &mut &Exchange| !is_plain_read(&sent.request) && !task.is_unprompted(sent);
            own.writes.extend(own.reads.extract_if(.., is_prompted));
            let is_own_script =
                |sent: &mut &Exchange| is_prompted(sent) && sent.request.channel == Channel::Script;
            own.writes.extend(own.background.extract_if(.., is_own_script).filter(|_| last_seen.is_none()));
            own.writes.extend(socket_message(task, at));
        }
    }
}
