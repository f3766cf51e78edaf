//! `mimic discover`, `first-run` and `tip`.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use mimic_engine::policy;
use mimic_shared::protocol::discovery::{DiscoveryEvent, Ended, Goal, Leave};
use mimic_shared::protocol::panel::{Answer, Call};
use mimic_shared::run::Advice;
use mimic_store::Store;
use mimic_store::home::Home;
use tokio::sync::mpsc;

use super::arguments::pair;
use super::hosts::Choice;
use super::signals::Interruptions;
use super::{Ending, files, library, run};
use crate::host::review;
use crate::host::wire::Response;
use crate::print::{self, counted, say};

#[derive(Args, Clone, Copy)]
#[group(skip)]
struct Supervision {
    /// Approve the writes that the task calls for
    #[arg(long)]
    yes: bool,
    /// Wait for `mimic answer` or the side panel to approve each write. On a terminal you are asked there
    #[arg(long)]
    attended: bool,
    /// Print one event per line, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// The task, in your own words
    #[arg(required_unless_present_any = ["resume", "list"])]
    goal: Option<String>,
    /// Where to begin. By default the active tab's address
    #[arg(long)]
    url: Option<String>,
    /// This time's values, which become the workflow's inputs
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, num_args = 1..)]
    set: Vec<(String, String)>,
    /// The workflow's name. An existing one gets a new version
    #[arg(long)]
    name: Option<String>,
    /// It is finished only when the page's address holds this
    #[arg(long, value_name = "TEXT")]
    until_url: Option<String>,
    /// It is finished only when the page says this
    #[arg(long, value_name = "TEXT")]
    until_text: Option<String>,
    /// Let the model see masked pictures of the page
    #[arg(long)]
    screenshots: bool,
    /// Let it also act on their coordinates, and not on numbered controls
    #[arg(long)]
    vision: bool,
    /// Have a cheaper model make a plan first
    #[arg(long)]
    plan: bool,
    /// Stop after so many actions [default: 40]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// Stop once so much is spent. By default the setting `run_cap`
    #[arg(long, value_name = "DOLLARS")]
    max_cost: Option<f64>,
    /// Take up a discovery that stopped
    #[arg(long, value_name = "ID", conflicts_with_all = ["goal", "url", "set", "name", "until_url", "until_text", "screenshots", "vision", "plan"])]
    resume: Option<String>,
    /// List those that can be taken up
    #[arg(long, conflicts_with_all = ["goal", "resume"])]
    list: bool,
    #[command(flatten)]
    supervision: Supervision,
}

#[derive(Args)]
pub struct FirstRun {
    /// The imported recording's name or id
    name: String,
    /// The sheet that holds the recorded row. A recording with variables is played with its first row
    #[arg(long, value_name = "FILE", conflicts_with = "set")]
    rows: Option<PathBuf>,
    /// The variables' values, and any others that tell the record from its namesakes
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair, num_args = 1..)]
    set: Vec<(String, String)>,
    /// Play it without the commands that Mimic doesn't support
    #[arg(long)]
    leave_out: bool,
    #[command(flatten)]
    supervision: Supervision,
}

#[derive(Args)]
pub struct Tip {
    /// Such as example.com or example.com/admin
    #[arg(requires = "what")]
    place: Option<String>,
    #[arg(group = "what")]
    text: Option<String>,
    /// Forget the place's tips
    #[arg(long, group = "what", requires = "place")]
    forget: bool,
}

impl Supervision {
    fn asks_here(self) -> bool {
        !self.json && std::io::stdin().is_terminal()
    }

    fn leave(self) -> Leave {
        Leave { yes: self.yes, attended: self.attended || self.asks_here(), ..Leave::default() }
    }
}

pub async fn discover(home: &Home, choice: &Choice, arguments: Arguments) -> Result<Ending> {
    let Arguments {
        goal,
        url,
        set,
        name,
        until_url,
        until_text,
        screenshots,
        vision,
        plan,
        max_steps,
        max_cost,
        resume,
        list,
        supervision,
    } = arguments;
    if list {
        let all = Store::open(home)?.discoveries().unfinished()?;
        if supervision.json {
            print::json(&all);
        } else {
            print::table(&["Id", "Goal"], all.into_iter().map(|own| [own.id, own.goal]));
        }
        return Ok(Ending::Fine);
    }
    let leave = Leave { max_steps, max_cost, ..supervision.leave() };
    let goal = Goal {
        text: goal.unwrap_or_default(),
        url,
        values: run::distinct("--set", &set)?,
        name,
        until_url,
        until_text,
        screenshots,
        vision,
        plan,
        once: false,
    };
    follow(
        home,
        choice,
        resume.map_or(Call::Discover { goal, leave }, |id| Call::ResumeDiscovery { id, leave }),
        supervision,
    )
    .await
}

pub async fn first_run(
    home: &Home,
    choice: &Choice,
    FirstRun { name, rows, set, leave_out, supervision }: FirstRun,
) -> Result<Ending> {
    let call = Call::FirstRun {
        workflow: Store::open(home)?.library().get(&name)?.id,
        rows: files::rows(rows.as_deref(), &set)?,
        leave: supervision.leave(),
        leave_out,
    };
    follow(home, choice, call, supervision).await
}

pub fn tip(store: &Store, Tip { place, text, .. }: &Tip) -> Result<()> {
    if let Some(place) = place {
        policy::check_pattern(place)?;
        store.discoveries().set_tip(place, text.as_deref())?;
    }
    for (place, tips) in store.discoveries().tips()? {
        for tip in tips {
            say!("{place}: {tip}");
        }
    }
    Ok(())
}

/// Each line that is typed from now on, as an answer.
fn typed_answers(wanted: bool) -> mpsc::UnboundedReceiver<Advice> {
    let (answers, typed) = mpsc::unbounded_channel();
    let advice = |line: String| {
        if matches!(&*line.trim().to_lowercase(), "y" | "yes") { Advice::Accept } else { Advice::Skip }
    };
    if wanted {
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| answers.send(advice(line)))
        });
    }
    typed
}

async fn follow(home: &Home, choice: &Choice, call: Call, supervision: Supervision) -> Result<Ending> {
    let (mut interruptions, mut host) = (Interruptions::listen()?, choice.connect(home).await?);
    let (own, mut typed) = (Choice::Id(host.greeting.id), typed_answers(supervision.asks_here()));
    host.send(call).await?;
    let (mut is_asked, mut began) = (false, None);
    let (ended, id, messages) = loop {
        tokio::select! {
            response = host.receive() => match response {
                Ok(Response::Discovery(event)) => {
                    is_asked = matches!(event, DiscoveryEvent::Ask { .. });
                    if let DiscoveryEvent::Start { discovery, .. } = &event { began = Some(discovery.clone()); }
                    if supervision.json { print::json(&event); } else { put_in_words(&event, supervision); }
                }
                Ok(Response::Answer(Answer::Discovered { ended, id, messages })) => break (ended, id, messages),
                Ok(Response::Refused(message)) => bail!(message),
                Ok(_) => {}
                Err(error) if began.is_none() => return Err(error),
                Err(error) => {
                    let message = format!("{error} Look at the site before you go on.");
                    break (Ended { reason: Some(mimic_shared::run::Reason::Interrupted), message, resume: began.flatten(), ..Ended::default() }, None, Vec::new());
                }
            },
            Some(advice) = typed.recv() => if std::mem::take(&mut is_asked) { own.connect(home).await?.call(Call::Advise { advice }).await.ok(); },
            () = interruptions.next() => host.stop().await,
        }
    };
    if let Some(id) = id.filter(|_| !supervision.json) {
        let review = review::of(&Store::open(home)?, &id)?;
        say!();
        say!("Saved \"{}\" as version {}.", review.name, library::version_in_use(&review));
        library::print_review(&review);
        for message in &messages {
            print::line(message);
        }
    }
    let (trouble, summary) = (ended.reason.is_some(), DiscoveryEvent::Summary(ended));
    if supervision.json {
        print::json(&summary);
    } else {
        put_in_words(&summary, supervision);
    }
    Ok(Ending::trouble_if(trouble))
}

fn put_in_words(event: &DiscoveryEvent, supervision: Supervision) {
    match event {
        DiscoveryEvent::Start { discovery: Some(id), goal } => say!("Discovery {id}: {goal}"),
        DiscoveryEvent::Start { goal, .. } => print::line(goal),
        DiscoveryEvent::Plan { steps } => say!("Plan: {}", steps.join(" ")),
        DiscoveryEvent::Step { step, intent } => say!("{step:3}. {intent}"),
        DiscoveryEvent::Ask { message } if supervision.asks_here() => {
            say!("{message} Approve it? Type y or n, and Enter.");
        }
        DiscoveryEvent::Ask { message } => {
            say!("{message} Answer in the side panel, or with `mimic answer approve` or `deny`.");
        }
        DiscoveryEvent::Write { request } => say!("     Sent {request}"),
        DiscoveryEvent::Warning { message } => say!("Warning: {message}"),
        DiscoveryEvent::Spent(_) => {}
        DiscoveryEvent::Summary(Ended { reason, message, resume, writes, spent, .. }) => {
            say!();
            if reason.is_some() {
                say!("Stopped. {message}");
            }
            say!(
                "{} made. {}, {} tokens in, {} out, ${:.4}.",
                counted(writes.len(), "write"),
                counted(spent.model_calls as usize, "model call"),
                spent.input_tokens,
                spent.output_tokens,
                spent.cost_usd
            );
            if let Some(id) = resume {
                say!("`mimic discover --resume {id}` takes it up again.");
            }
        }
    }
}
