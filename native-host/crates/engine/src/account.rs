//! Whose account a row works in, and the secrets that open it.

use mimic_judge::class::Occasion;
use mimic_shared::control::Control;
use mimic_shared::protocol::page::{Found, Look, PageReply, PageRequest};
use mimic_shared::run::Reason;
use mimic_shared::text::same_label;
use mimic_shared::wording;
use mimic_shared::workflow::{Action, Step, Target};
use secrecy::{ExposeSecret, SecretString};

use super::halt::{Halt, Outcome};
use super::patience::Patience;
use super::row::Replay;
use super::seek::{DRAWN, RECORD};
use super::write::guard::Activity;
use crate::browser::Browser;

impl<B: Browser> Replay<'_, B> {
    /// The row's own account, if rows have them.
    pub fn account(&self) -> Option<String> {
        let cells: Vec<&str> = self
            .workflow
            .account_inputs()
            .into_iter()
            .filter_map(|input| Some(self.record.get(input)?.as_str()))
            .collect();
        (!cells.is_empty()).then(|| cells.join(" "))
    }

    pub fn secret_value(&self, name: &str) -> Option<&SecretString> {
        let own = self.shared.run.job().rows[self.number - 1].secrets.0.get(name);
        own.or_else(|| self.shared.secrets.get(name)).filter(|secret| {
            !secret.expose_secret().is_empty() && !self.shared.refused_accounts.contains(&self.account())
        })
    }

    /// A secret goes only into a secret field, on the site that it was taught on. The field's own document says both.
    pub async fn secret(&mut self, name: &str, found: &Found) -> Outcome<Option<String>> {
        let Some(PageReply::State { state: Some(_), secret_on, .. }) =
            self.tab.ask_this(PageRequest::Read { handle: found.handle }).await?
        else {
            return Ok(None);
        };
        let Some(secret) = self.secret_value(name) else {
            if self.shared.refused_accounts.contains(&self.account()) {
                return Err(Halt::new(
                    Reason::NeedsPerson,
                    "The site has refused this account's password in this run, and another try could lock \
                     the account. Correct the password, then run the remaining rows.",
                ));
            }
            return Err(self.lacks_secret(name, &found.control.label()));
        };
        let sites = self
            .workflow
            .inputs
            .iter()
            .filter(|input| input.name == name)
            .flat_map(|input| self.workflow.sites_of(input));
        let sites: Vec<&str> = sites.map(|site| self.tab.guard.origins[site].as_str()).collect();
        let place = match secret_on {
            Some(site) if sites.contains(&&*site) => return Ok(Some(secret.expose_secret().to_owned())),
            Some(site) => format!("is on {site}"),
            None => "would show it".to_owned(),
        };
        Err(Halt::new(
            Reason::Policy,
            format!(
                "The secret \"{name}\" is typed only into a secret field on {}, and the {} {place}.",
                sites.join(" or "),
                found.control
            ),
        ))
    }

    fn lacks_secret(&self, name: &str, label: &str) -> Halt {
        let variable = mimic_shared::secret::variable(name);
        if mimic_shared::secret::signs_in(&self.workflow, name) {
            Halt::new(
                Reason::NeedsPerson,
                format!(
                    "The site asks for {label}. Sign in yourself and run the remaining rows, or set {variable}."
                ),
            )
        } else if self.shared.run.job().rows[self.number - 1].secrets.0.contains_key(name) {
            Halt::new(Reason::InvalidInput, format!("This row has nothing for {label}. Fill in its cell."))
        } else {
            Halt::new(
                Reason::NeedsPerson,
                format!(
                    "The site asks for {label}, which Mimic doesn't store. Give it in the side panel, with \
                     `mimic secret set`, in {variable}, or in a column called \"{label}\"."
                ),
            )
        }
    }

    /// Before any write, the page must name the account that the user marked.
    pub async fn check_account(&mut self, step: &Step) -> Outcome<()> {
        let Some(account) = self.workflow.account.clone() else { return Ok(()) };
        let mut patience = Patience::new();
        while self
            .stated(
                std::slice::from_ref(&account),
                step.action.target().and_then(|target| target.frame.as_ref()),
            )
            .await?[0]
            .is_none()
        {
            if patience.quiet(self.tab, false) >= RECORD / 2 {
                return Err(Halt::new(
                    Reason::RecordMismatch,
                    format!(
                        "The page doesn't say \"{}\", so another account may be signed in.",
                        account.text.show(&self.values)
                    ),
                ));
            }
            self.tab.change(f64::MAX, 100).await?;
        }
        Ok(())
    }

    /// Whether whoever is signed in is known to be this row's account.
    pub async fn is_own_account(&mut self) -> Outcome<bool> {
        let own = self.account();
        if own.is_none() || own == self.shared.signed_in_as {
            return Ok(true);
        }
        let marked = self.workflow.account.clone().filter(|account| account.text.is_bound());
        Ok(marked.is_some() && self.stated(marked.as_slice(), None).await?[0].is_some())
    }

    pub fn other_account(&self) -> Halt {
        Halt::new(
            Reason::NeedsPerson,
            format!(
                "The site is signed in, perhaps not as {}, and Mimic can't sign out. Sign out, or teach the \
                 task again and sign out at its end.",
                self.account().unwrap_or_default()
            ),
        )
    }

    /// By the steps with which the demonstration ended, or else by the page's one control for that.
    pub async fn sign_out(&mut self) -> Outcome<()> {
        let is_plain = |step: &&Step| {
            step.write.is_none()
                && matches!(step.action, Action::Click { .. })
                && step.action.inputs().next().is_none()
        };
        let mut shown: Vec<Target> = self
            .workflow
            .steps
            .iter()
            .rev()
            .take(2)
            .take_while(is_plain)
            .filter_map(|step| step.action.target().cloned())
            .collect();
        if !shown.first().is_some_and(|last| wording::signs_out(&last.control.label())) {
            shown.clear();
        }
        let usual = ["Sign out", "Log out", "Log off"].into_iter().map(|name| Target {
            control: Control {
                tag: "button".to_owned(),
                role: "button".to_owned(),
                name: name.into(),
                ..Control::default()
            },
            ..Target::default()
        });
        let ways: Vec<Target> = shown.iter().take(1).cloned().chain(usual).collect();
        if !self.can_sign_in() && !self.shared.is_attended() {
            return Err(Halt::new(
                Reason::NeedsPerson,
                format!("Mimic has no password for {}.", self.account().unwrap_or_default()),
            ));
        }
        self.shared.signed_in_as = None;
        self.tab.guard.activity = Activity::of(Occasion::SignOut);
        // The last but one may open the menu that holds it.
        let has_left = self.press_any(&ways).await?
            || (self.press_any(shown.get(1..).unwrap_or_default()).await? && self.press_any(&ways).await?);
        if !has_left {
            return Err(self.other_account());
        }
        self.open(&self.workflow.clone().start).await
    }

    async fn press_any(&mut self, targets: &[Target]) -> Outcome<bool> {
        for target in targets {
            let (Look::Found(found) | Look::ControlMissing { changed: Some(found), .. }, ..) =
                self.look(target, &[]).await?
            else {
                continue;
            };
            if same_label(&found.control.label(), &target.control.label())
                && self.tab.press(found.handle).await?
            {
                return self.tab.settle(DRAWN).await.map(|()| true);
            }
        }
        Ok(false)
    }
}
