//! Reads the table in one of the user's tabs as a sheet.

use anyhow::{Context, Result, bail};
use mimic_shared::protocol::browser::{Command, OpenTab, Reply};
use mimic_shared::protocol::page::{PageReply, PageRequest, Table};
use mimic_shared::workflow::Target;
use tokio::sync::watch;

use super::Tab;
use super::list::{self, Gathered};
use crate::browser::Browser;
use crate::stop::Stop;
use crate::write::request_gate::RequestGate;

/// The one tab that `wanted` names.
pub fn choose_tab(tabs: Vec<OpenTab>, wanted: &str) -> Result<OpenTab> {
    let wanted = wanted.to_lowercase();
    let texts = |tab: &OpenTab| [tab.url.to_lowercase(), tab.title.to_lowercase()];
    let exact = tabs.iter().any(|tab| texts(tab).contains(&wanted));
    let titles = |tabs: &[OpenTab]| {
        tabs.iter()
            .take(10)
            .map(|tab| format!("\"{}\" ({})", tab.title, tab.url))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (mut named, others): (Vec<_>, Vec<_>) = tabs.into_iter().partition(|tab| {
        texts(tab).iter().any(|text| if exact { *text == wanted } else { text.contains(&wanted) })
    });
    match named.len() {
        1 => Ok(named.remove(0)),
        0 if others.is_empty() => bail!("No tab shows a web page. Open the page with the table."),
        0 => bail!("No tab has \"{wanted}\" in its title or address. There are {}.", titles(&others)),
        _ => bail!(
            "Several tabs have \"{wanted}\" in their title or address: {}. Close all but one, or name it \
             better.",
            titles(&named)
        ),
    }
}

/// The tab, and its table across all pages.
pub async fn read_table(browser: impl Browser, wanted: &str) -> Result<(OpenTab, Table)> {
    let mut tab = Tab::new(browser, RequestGate::default(), watch::channel(false).1);
    let Ok(Ok(Reply::Tabs { tabs })) = tab.call(Command::Tabs).await else {
        bail!("The browser didn't list its tabs.")
    };
    let open = choose_tab(tabs, wanted)?;
    let table = gather(&mut tab, &open).await;
    tab.release().await;
    let table = table?.with_context(|| format!("Mimic sees no table or list in \"{}\".", open.title))?;
    Ok((open, table))
}

async fn gather<B: Browser>(tab: &mut Tab<B>, open: &OpenTab) -> Result<Option<Table>, Stop> {
    tab.watch(open.tab, open.url.clone()).await?;
    let PageReply::Table(Some(mut table)) = tab.ask(PageRequest::Table).await? else { return Ok(None) };
    let list = Target::list_of(&table.key);
    let mut gathered = Gathered::begin(tab, &list).await?;
    loop {
        let PageReply::Table(Some(page)) = tab.ask(PageRequest::Table).await? else { return Ok(None) };
        if page.columns != table.columns {
            return Ok(None);
        }
        if !gathered.add(page.rows, tab, &list).await? {
            break;
        }
    }
    if tab.url() == open.url {
        list::rewind(tab, &list).await?;
    } else {
        tab.load(&open.url).await?;
    }
    table.rows = gathered.entries;
    Ok(Some(table))
}
