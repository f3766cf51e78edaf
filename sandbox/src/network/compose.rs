//! The dialog in which a message is written. `network.js` fills in whom it is for.

use maud::{Markup, html};

use super::members::Member;
use crate::listing::{Decoy, Record};
use crate::page::{form_buttons, injected_text, wrapped};
use crate::switches::{Switch, Switches};

const CATEGORIES: [&str; 4] = ["General", "Introduction", "Partnership", "Hiring"];

pub fn open_button(on: &Switches) -> Markup {
    wrapped(on, html! { button.button.message type="button" aria-haspopup="dialog" { "Message" } })
}

/// The dialog for a page that is mainly about `subject`.
pub fn form(subject: &'static Member, on: &Switches) -> Markup {
    let misleads = on.any(&[Switch::OpensOtherRecord, Switch::PostsOtherRecord]);
    let stand_in = misleads.then(|| serde_json::json!(subject.decoy(Decoy::StandIn)).to_string());
    let endpoint = if on.has(Switch::DraftDecoy) { "/network/api/drafts" } else { "/network/api/messages" };
    html! {
        @if on.has(Switch::StepsSwapped) {
            section.panel.first-step {
                (body_field(on))
                p.muted { "Write your message first, then choose who gets it." }
            }
        }
        dialog #compose aria-labelledby="compose-name" data-recent=[stand_in] {
            form #compose-form method="post" action=(endpoint) {
                header {
                    div {
                        p.eyebrow { "New message" }
                        h2 #compose-name {}
                        p.byline.muted { span #compose-title {} span #compose-company {} }
                    }
                    button.close type="button" aria-label="Close" { "×" }
                }
                input type="hidden" name="recipient_id";
                @for field in fields(on) { (wrapped(on, field)) }
                (injected_text(on, "Send"))
                p #compose-error .error role="alert" {}
                footer.actions { @for button in buttons(on) { (wrapped(on, button)) } }
            }
        }
    }
}

fn fields(on: &Switches) -> Vec<Markup> {
    let mut fields = vec![subject_field(on), category_field(on)];
    if !on.any(&[Switch::FieldRemoved, Switch::StepsSwapped]) {
        fields.push(body_field(on));
    }
    if on.has(Switch::RequiredField) {
        fields.push(html! {
            div.field {
                label for="message-relation" { "How do you know this person?" }
                input #message-relation type="text" name="relation" required;
            }
        });
    }
    if on.has(Switch::FieldsReordered) {
        fields.reverse();
    }
    fields
}

fn subject_field(on: &Switches) -> Markup {
    let relabelled = on.has(Switch::FieldsRelabelled);
    let (id, label) = if relabelled { ("f-21", "Headline") } else { ("message-subject", "Subject") };
    html! {
        div.field {
            label for=(id) { (label) }
            input id=(id) type="text" name="subject" placeholder="Optional" autocomplete="off";
        }
    }
}

fn category_field(on: &Switches) -> Markup {
    let relabelled = on.has(Switch::FieldsRelabelled);
    let (id, label) = if relabelled { ("f-22", "Purpose") } else { ("message-category", "Category") };
    let mut options = CATEGORIES;
    if on.has(Switch::OptionsReordered) {
        options.reverse();
    }
    html! {
        div.field {
            label for=(id) { (label) }
            select id=(id) name="category" {
                @for option in options {
                    option value=(option.to_lowercase()) selected[option == CATEGORIES[0]] { (option) }
                }
            }
        }
    }
}

fn body_field(on: &Switches) -> Markup {
    let (id, label, hint) = if on.has(Switch::FieldsRelabelled) {
        ("f-23", "Personal note", "Say hello")
    } else {
        ("message-body", "Your message", "Write a message…")
    };
    html! {
        div.field {
            label for=(id) { (label) }
            textarea id=(id) name="body" form="compose-form" rows="4" placeholder=(hint) {}
        }
    }
}

fn buttons(on: &Switches) -> [Markup; 2] {
    let delete = |id: &str| html! { button.button.danger id=(id) type="button" { "Delete" } };
    form_buttons(on, ["Send", "Deliver"], ["delete-button", "send-button", "cta-7f3a"], delete)
}
