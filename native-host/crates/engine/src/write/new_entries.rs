//! A demonstration's only comment is no list, so its check looks on the page itself. The next comment makes a list.
//!
//! The same text in a list may be anyone's. It is the row's only if the save has added it there.

use mimic_shared::protocol::page::{PageReply, PageRequest};
use mimic_shared::record::{KeyField, RecordKey};
use mimic_shared::template::Values;
use mimic_shared::workflow::Check;

use crate::browser::Browser;
use crate::page::Tab;
use crate::stop::Result;

/// What the page's lists showed of a check's values before the save.
pub struct Listed {
    url: String,
    counts: Vec<(KeyField, usize)>,
}

async fn count<B: Browser>(tab: &mut Tab<B>, field: &KeyField, values: &Values) -> Result<Option<usize>> {
    let item = RecordKey { fields: vec![field.clone()], ..RecordKey::default() };
    let check = Box::new(Check { item: Some(item), ..Check::default() });
    let reply = tab.ask_this(PageRequest::Check { check, values: values.clone() }).await?;
    Ok(if let Some(PageReply::Count { count, .. }) = reply { Some(count) } else { None })
}

/// A site may add to the address of the page that it leads back to.
fn is_same_page(before: &str, after: &str) -> bool {
    let mut was = before.split(['?', '&', '#']);
    let mut now = after.split(['?', '&', '#']);
    was.next() == now.next() && was.all(|piece| now.clone().any(|other| other == piece))
}

impl Listed {
    pub async fn note<B: Browser>(tab: &mut Tab<B>, fields: Vec<KeyField>, values: &Values) -> Result<Self> {
        let mut counts = Vec::new();
        for field in fields {
            counts.extend(count(tab, &field, values).await?.map(|count| (field, count)));
        }
        Ok(Self { url: tab.url().to_owned(), counts })
    }

    /// Takes out of the check what one more entry shows now, and says whether there was any.
    pub async fn tick_off<B: Browser>(
        &self,
        tab: &mut Tab<B>,
        check: &mut Check,
        values: &Values,
    ) -> Result<bool> {
        let open = check.fields.len();
        for (field, before) in &self.counts {
            // The page may change between two counts.
            if check.fields.contains(field)
                && is_same_page(&self.url, tab.url())
                && count(tab, field, values).await? > Some(*before)
            {
                check.fields.retain(|other| other != field);
            }
        }
        Ok(check.fields.len() < open)
    }
}

#[cfg(test)]
mod tests {
    use super::is_same_page;

    #[test]
    fn only_the_page_of_the_form_can_show_what_is_new() {
        for (before, after, is_same) in [
            ("/issues/7", "/issues/7?next=8#note-2", true),
            ("/?do=show&id=7", "/?id=7&ok=1&do=show", true),
            ("/?do=edit&id=7", "/?do=show&id=7", false),
            ("/issues/7/edit", "/issues/7", false),
            ("/#/issues/7", "/#/issues", false),
        ] {
            assert_eq!(is_same_page(before, after), is_same, "{before} {after}");
        }
    }
}
