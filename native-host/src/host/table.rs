//! A table in a tab, as the sheet that it stands for.

use std::sync::Arc;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic_shared::protocol::browser::OpenTab;
use mimic_shared::protocol::page::Table;
use mimic_shared::protocol::panel::Upload;

use super::{Host, recording};

pub async fn read(host: &Arc<Host>, wanted: String) -> Result<Upload> {
    let (tab, table) = if let Ok(recording) = recording::remote(host) {
        recording.table(wanted).await?
    } else {
        let (_claim, browser) = host.link.claim()?;
        mimic_engine::read_table(browser, &wanted).await?
    };
    upload(tab, &table)
}

fn upload(tab: OpenTab, table: &Table) -> Result<Upload> {
    let mut csv = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for cells in std::iter::once(&table.columns).chain(table.rows.iter().map(|row| &row.cells)) {
        csv.write_record(cells)?;
    }
    Ok(Upload {
        name: format!("{}.csv", tab.title),
        base64: STANDARD.encode(csv.into_inner()?),
        page: Some(tab.url),
        ..Upload::default()
    })
}
