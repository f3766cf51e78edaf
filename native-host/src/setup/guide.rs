//! The page that shows a newcomer the steps in the browser.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::browsers::System;

fn copyable(text: &str, what: &str) -> Markup {
    html! { p.copy { code { (text) } button type="button" aria-label={ "Copy " (what) } { "Copy" } } }
}

/// A drawing of the browser's window.
fn window(description: &str, address: &Markup, tools: &Markup, content: &Markup) -> Markup {
    html! { .window role="img" aria-label=(description) { .bar { .address { (address) } (tools) } .content { (content) } } }
}

fn extensions(description: &str, content: &Markup) -> Markup {
    window(description, &html! { "chrome://extensions" }, &html! {}, content)
}

fn steps(folder: &str) -> Markup {
    let paste = match System::CURRENT {
        System::Linux => "press Ctrl+L and paste this folder",
        System::MacOs => "press Command+Shift+G and paste this folder",
        System::Windows => "paste this folder into the Folder box",
    };
    let heading = |marked| html! { .row { b { "Extensions" } span.marked[marked] { "Developer mode " span.switch {} } } };
    html! {
        ol #waiting {
            li {
                h2 { "Open the extensions page" }
                p { "In a new tab of Chrome, Edge, Brave or Chromium, paste this into the address bar. Then switch on " b { "Developer mode" } "." }
                (copyable("chrome://extensions", "the address"))
                (extensions("The Developer mode switch, at the top right of the page", &heading(true)))
            }
            li {
                h2 { "Load Mimic" }
                p { "Press " b { "Load unpacked" } ". In the window that opens, " (paste) ", then choose it." }
                (copyable(folder, "the folder"))
                (extensions("The Load unpacked button, at the top left", &html! { (heading(false)) p { span.pill.marked { "Load unpacked" } span.pill { "Pack extension" } } }))
            }
        }
        section #outdated hidden {
            h2 { "One step finishes the upgrade" }
            p { "Your browser still has the older Mimic. Open this address in a new tab, and press the round arrow on Mimic's card." }
            (copyable("chrome://extensions", "the address"))
            (extensions("The reload button on Mimic's card", &html! { .row.card { b { "Mimic" } span { span.pill { "Remove" } span.pill.marked { "↻" } } } }))
        }
        section #done hidden {
            h2 { "Open Mimic" }
            p { "Press the jigsaw piece beside the address bar, pin Mimic, and press its button. You can close this page and delete the download." }
            (window("The pin beside Mimic in the extensions menu", &html! {}, &html! { span.pill.marked { "Extensions" } }, &html! { .row.card { b { "Mimic" } span.pill.marked { "Pin" } } }))
        }
    }
}

/// For the extension's folder, or for why Mimic couldn't be installed.
pub fn page(installed: Result<&Path, &anyhow::Error>) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; meta name="viewport" content="width=device-width"; title { "Set up Mimic" } style { (PreEscaped(include_str!("guide.css"))) } }
            body {
                main {
                    h1 { "Set up Mimic" }
                    @match installed {
                        Ok(folder) => { p #status role="status" { "Mimic is on this computer. Now add it to your browser; this page notices when you have." } (steps(&folder.display().to_string())) }
                        Err(error) => p role="alert" { (format!("{error:#}")) " Double-clicking Mimic again does the same." },
                    }
                }
                script { (PreEscaped(include_str!("guide.js"))) }
            }
        }
    }.into_string()
}
