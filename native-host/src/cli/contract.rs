//! `mimic input`, `outcome`, `account`, `secret` and `trust`.

use std::io::{IsTerminal, Read};

use anyhow::{Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use mimic_shared::protocol::library::ReviewSecret;
use mimic_shared::protocol::panel::{Amendment, Answer, Call, Meant, Review};
use mimic_shared::wire_name;
use mimic_shared::workflow::InputKind;
use mimic_store::Store;
use mimic_store::home::Home;

use super::hosts::Choice;
use crate::host::wire::Response;
use crate::host::{edit, secrets};
use crate::print::say;

#[derive(Subcommand)]
pub enum Command {
    /// Declare an input's kind, or mark it private
    Input {
        workflow: String,
        input: String,
        #[arg(long = "as", value_name = "KIND")]
        kind: Option<Kind>,
        /// The only values that it may have
        #[arg(long, value_name = "VALUE", num_args = 1..)]
        choices: Vec<String>,
        /// Keep its values out of the database, reports, logs and prompts, and delete the demonstrations
        /// that could hold them
        #[arg(long)]
        private: bool,
        /// Undo --private
        #[arg(long, conflicts_with = "private")]
        public: bool,
    },
    /// Point at a message in the active tab, to make it a named outcome
    Outcome {
        workflow: String,
        name: String,
        #[command(flatten)]
        words: Words,
        /// It ends the batch, and leaves that row and the rest to do
        #[arg(long)]
        stops: bool,
    },
    /// Point at the account's name in the active tab, to have it checked before any write
    Account {
        workflow: String,
        #[command(flatten)]
        words: Words,
    },
    /// Keep a workflow's secret in the system's keychain, or remove it
    #[command(subcommand)]
    Secret(Secret),
    /// Let an imported workflow have its secrets
    Trust { workflow: String },
}

#[derive(Args)]
pub struct Words {
    /// Give the words instead of pointing. {Column} stands for a cell, and ... for anything
    #[arg(long, value_name = "TEXT")]
    says: Option<String>,
    /// Take it away again
    #[arg(long, conflicts_with = "says")]
    forget: bool,
}

#[derive(Subcommand)]
pub enum Secret {
    /// Read it from standard input
    Set { workflow: String, name: Option<String> },
    /// Take it out of the keychain
    Forget { workflow: String, name: Option<String> },
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Kind {
    Text,
    Number,
    Money,
    Date,
    Choice,
    YesNo,
}

pub async fn carry_out(home: &Home, choice: &Choice, command: Command) -> Result<()> {
    let store = Store::open(home)?;
    let review = match command {
        Command::Input { workflow, input, kind, choices, private, public } => {
            let kind = kind.map(|kind| match kind {
                Kind::Text => InputKind::Text,
                Kind::Number => InputKind::Number,
                Kind::Money => InputKind::Money,
                Kind::Date => InputKind::Date,
                Kind::Choice => InputKind::Choice,
                Kind::YesNo => InputKind::YesNo,
            });
            edit::amend(
                &store,
                &workflow,
                &Amendment::Input { input, kind, choices, private: (private || public).then_some(private) },
            )?
        }
        Command::Outcome { workflow, name, words: Words { says: None, forget: false }, stops } => {
            point(home, choice, workflow, Meant::Outcome { name, stops }).await?
        }
        Command::Outcome { workflow, name, words, stops } => {
            edit::amend(&store, &workflow, &Amendment::Outcome { name, says: words.says, stops })?
        }
        Command::Account { workflow, words: Words { says: None, forget: false } } => {
            point(home, choice, workflow, Meant::Account).await?
        }
        Command::Account { workflow, words } => {
            edit::amend(&store, &workflow, &Amendment::Account { says: words.says })?
        }
        Command::Trust { workflow } => edit::amend(&store, &workflow, &Amendment::Trust)?,
        Command::Secret(Secret::Set { workflow, name }) => {
            store.library().get(&workflow)?;
            let kept = secrets::keep(home, &store, &workflow, name.as_deref(), Some(&read_secret()?.into()))?;
            say!("The keychain has \"{}\", for {}.", kept.name, kept.sites.join(" and "));
            return Ok(());
        }
        Command::Secret(Secret::Forget { workflow, name }) => {
            say!(
                "The keychain no longer has \"{}\".",
                secrets::keep(home, &store, &workflow, name.as_deref(), None)?.name
            );
            return Ok(());
        }
    };
    print(&review);
    Ok(())
}

fn read_secret() -> std::io::Result<String> {
    if std::io::stdin().is_terminal() {
        return rpassword::prompt_password("Type the secret (it won't show): ");
    }
    Ok(std::io::read_to_string(std::io::stdin().take(5000))?.trim_end_matches(['\r', '\n']).to_owned())
}

async fn point(home: &Home, choice: &Choice, workflow: String, meant: Meant) -> Result<Review> {
    let mut host = choice.connect(home).await?;
    host.send(Call::Point { workflow, meant }).await?;
    loop {
        match host.receive().await? {
            Response::Answer(Answer::Workflow { workflow }) => return Ok(workflow),
            Response::Refused(message) => bail!(message),
            _ => say!("Click the words in the page, or press Escape there."),
        }
    }
}

pub fn print(review: &Review) {
    let inputs: Vec<String> = review
        .inputs
        .iter()
        .filter(|input| input.source.is_none())
        .map(|input| {
            let kind = if input.choices.is_empty() {
                wire_name(input.kind).replace('_', "/")
            } else {
                input.choices.join(" | ")
            };
            format!("{} ({kind}{})", input.name, if input.private { ", private" } else { "" })
        })
        .collect();
    say!("Inputs: {}", if inputs.is_empty() { "none".to_owned() } else { inputs.join(", ") });
    for ReviewSecret { name, sites, kept, withheld } in &review.secrets {
        let source = if *kept { "the keychain".to_owned() } else { mimic_shared::secret::variable(name) };
        say!(
            "Secret: {name}, from {source}, only on {}{}",
            sites.join(" and "),
            if *withheld { ". It was imported: see `mimic trust`" } else { "" }
        );
    }
    review
        .account
        .iter()
        .for_each(|account| say!("Account: before any write the page must say \"{account}\""));
    for outcome in &review.outcomes {
        say!(
            "Outcome: \"{}\" means {}{}",
            outcome.says,
            outcome.name,
            if outcome.stops { ", and stops the batch" } else { "" }
        );
    }
}
