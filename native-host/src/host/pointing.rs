//! A person points at words in the page, to say what they mean.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use mimic_engine::browser::{Browser, Incoming};
use mimic_shared::output::Kind;
use mimic_shared::protocol::browser::{Command, Mode, Reply, TabEvent};
use mimic_shared::protocol::page::{PageEvent, PageReply, PageRequest};
use mimic_shared::protocol::panel::{Meant, Review};
use mimic_shared::record::Shape;
use mimic_shared::template::Values;
use mimic_shared::trace::{Gesture, Keep};
use mimic_shared::workflow::Statement;

use super::calls::Caller;
use super::link::{BROWSER_GONE, Connection};
use super::wire::Response;
use super::{Host, edit};

const PATIENCE: Duration = Duration::from_secs(120);

async fn call(browser: &mut Connection, command: Command) -> Result<Reply> {
    let awaited = browser.send(command);
    loop {
        if let Incoming::Reply { id, result } = browser.next().await.context(BROWSER_GONE)?
            && id == awaited
        {
            return result
                .ok()
                .context("Mimic can't work in this tab. Open the page that shows the words, and try again.");
        }
    }
}

async fn words(browser: &mut Connection, caller: &Caller) -> Result<(String, Shape)> {
    let Reply::Tab { tab, url } = call(browser, Command::ActiveTab).await? else { bail!(BROWSER_GONE) };
    ensure!(url.starts_with("http"), "Open the page that shows the words first.");
    call(browser, Command::Watch { tab, mode: Mode::Record }).await?;
    let keep = Some(Keep { name: String::new(), kind: Some(Kind::Text), all: false });
    call(browser, Command::Tell { tab, request: PageRequest::Keep { keep } }).await?;
    caller.events.iter().for_each(|terminal| drop(terminal.send(Response::Began(String::new()))));
    let (text, sighting) = loop {
        match browser.next().await.context(BROWSER_GONE)? {
            Incoming::Event(TabEvent::Page {
                page:
                    PageEvent::Acted {
                        gesture: Gesture::Read { before, text, after, keep: Some(_), .. },
                        sighting,
                        ..
                    },
            }) => break ([before, text, after].concat(), sighting),
            Incoming::Event(TabEvent::Page { page: PageEvent::KeptNothing } | TabEvent::Closed) => {
                bail!("You pointed at nothing.")
            }
            _ => {}
        }
    };
    let request = PageRequest::States {
        statements: vec![Statement { text: text.as_str().into(), place: None }],
        values: Values::new(),
    };
    let is_found = sighting.frame.is_some()
        || matches!(call(browser, Command::Peek { tab, request }).await?, Reply::Page { page: PageReply::Stated(said) } if said[0].is_some());
    ensure!(
        is_found && !text.is_empty(),
        "Point at one short message or name. What stands in a list or a field says nothing about a row."
    );
    Ok((text, Shape { tag: sighting.control.tag, classes: sighting.control.classes, listed: false }))
}

pub async fn point(host: &Arc<Host>, workflow: String, meant: Meant, caller: Caller) -> Result<Review> {
    let saved = host.with_store(move |store| store.library().get(&workflow)).await?;
    let (claim, mut browser) = host.link.claim()?;
    host.state().stop = Some(caller.stop.clone());
    let mut stop = caller.stop.subscribe();
    let (text, shape) = tokio::select! {
        pointed = tokio::time::timeout(PATIENCE, words(&mut browser, &caller)) => pointed.ok().context("You pointed at nothing for two minutes.")??,
        _ = stop.wait_for(|stopped| *stopped) => bail!("You pointed at nothing."),
    };
    drop(claim);
    host.with_store(move |store| edit::pointed(store, &saved, &meant, &text, shape)).await
}
