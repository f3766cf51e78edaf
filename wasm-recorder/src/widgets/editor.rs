//! Code editors, which take input through a hidden field and draw the text themselves.

use web_sys::Element;

use crate::dom;

/// The drawn lines of the common ones.
const LINES: &str = ".CodeMirror-code pre,.view-lines>.view-line,.ace_text-layer .ace_line";

/// The editor that a hidden field belongs to.
pub fn around(field: &Element) -> Option<Element> {
    dom::is(field, "textarea")
        .then(|| dom::closest(field, ".CodeMirror,.monaco-editor,.ace_editor"))
        .flatten()
}

pub fn text(editor: &Element) -> String {
    let line = |line: Element| {
        line.text_content().unwrap_or_default().replace('\u{200b}', "").replace('\u{a0}', " ")
    };
    dom::all(editor, LINES).map(line).collect::<Vec<_>>().join("\n")
}

/// The hidden field that takes what is typed after a click on `hit`.
pub fn field_for(hit: &Element) -> Option<Element> {
    dom::first(&dom::closest(hit, ".CodeMirror,.monaco-editor,.ace_editor")?, "textarea")
}
