//! Leaves an account: by the steps with which the demonstration ended, or else by the page's one control for that.

use mimic_judge::class::Occasion;
use mimic_shared::control::Control;
use mimic_shared::protocol::page::Look;
use mimic_shared::text::same_label;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Step, Target};

use crate::browser::Browser;
use crate::page::wait;
use crate::row::{Row, policy};
use crate::stop::Result;
use crate::timeouts;
use crate::write::request_gate::Activity;

/// Says whether it found a way, and is then back at the start.
pub async fn sign_out<B: Browser>(row: &mut Row<'_, B>) -> Result<bool> {
    let workflow = row.plan.workflow().clone();
    let is_plain = |step: &&Step| {
        step.write.is_none()
            && matches!(step.action, Action::Click { .. })
            && step.action.inputs().next().is_none()
    };
    let last_two = workflow.steps.iter().rev().take(2).take_while(is_plain);
    let mut shown: Vec<Target> = last_two.filter_map(|step| step.action.target().cloned()).collect();
    if !shown.first().is_some_and(|last| wording::signs_out(&last.control.label())) {
        shown.clear();
    }
    let button = |name: &str| Control {
        tag: "button".into(),
        role: "button".into(),
        name: name.into(),
        ..Control::default()
    };
    let usual =
        ["Sign out", "Log out", "Log off"].map(|name| Target { control: button(name), ..Target::default() });
    let ways: Vec<Target> = shown.iter().take(1).cloned().chain(usual).collect();
    row.tab.gate.activity = Activity::of(Occasion::SignOut);
    // The last but one may open the menu that holds it.
    let has_left = press_any(row, &ways).await?
        || (press_any(row, shown.get(1..).unwrap_or_default()).await? && press_any(row, &ways).await?);
    if has_left {
        policy::open(row, &workflow.start).await?;
    }
    Ok(has_left)
}

async fn press_any<B: Browser>(row: &mut Row<'_, B>, targets: &[Target]) -> Result<bool> {
    for target in targets {
        if let Look::Found(found) | Look::ControlMissing { changed: Some(found), .. } =
            row.look(target, &[]).await?.look
            && same_label(&found.control.label(), &target.control.label())
            && row.tab.press(found.handle).await?
        {
            return wait::for_rest(row.tab, timeouts::RENDER).await.map(|()| true);
        }
    }
    Ok(false)
}
