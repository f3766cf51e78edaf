//! Numbers for elements, so that the host can refer to one that the page has found.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mimic_shared::protocol::page::Handle;
use mimic_shared::record::{KeyField, RecordKey, confirm_identity};
use mimic_shared::template::Values;
use web_sys::Element;

use crate::dom;
use crate::page::{context, fields};

/// Why an element is the right one. It is checked again at the moment of acting.
#[derive(Default)]
pub struct Grounds {
    pub records: Vec<(Element, RecordKey)>,
    pub identity: Vec<KeyField>,
    pub values: Values,
    /// The control's name when it was found.
    pub name: Option<String>,
}

impl Grounds {
    pub fn new(identity: Vec<KeyField>, values: Values) -> Self {
        Self { identity, values, ..Self::default() }
    }

    pub fn confirm_identity(&self, control: &Element) -> Result<(), Option<String>> {
        if self.identity.is_empty() {
            return Ok(());
        }
        let behind = self.identity.iter().any(|key| key.slot.starts_with(context::BEHIND));
        confirm_identity(&self.identity, &context::around(control, behind), &self.values)
    }

    pub fn record_holds(&self, control: &Element) -> bool {
        self.records.iter().all(|(item, key)| {
            dom::contains(item, control) && key.matches(&fields::of_item(item), &self.values)
        })
    }

    pub fn hold(&self, control: &Element) -> bool {
        control.is_connected()
            && self.name.as_ref().is_none_or(|name| *name == crate::page::names::name(control))
            && self.record_holds(control)
            && self.confirm_identity(control).is_ok()
    }
}

struct Known {
    handle: Handle,
    element: Element,
    grounds: Rc<Grounds>,
    entered: bool,
}

/// A page that is never reloaded must not keep every element of every row.
const MAX_KNOWN: usize = 500;

thread_local! {
    static KNOWN: RefCell<Vec<Known>> = const { RefCell::new(Vec::new()) };
    static LATEST: Cell<Option<Handle>> = const { Cell::new(None) };
}

/// What the last `look` found.
pub fn latest() -> Option<Handle> {
    LATEST.get()
}

pub fn note_look(found: Option<Handle>) {
    LATEST.set(found);
}

pub fn of(element: &Element, grounds: Rc<Grounds>) -> Handle {
    KNOWN.with_borrow_mut(|known| {
        if let Some(same) = known.iter_mut().rfind(|known| known.element == *element) {
            same.grounds = grounds;
            return same.handle;
        }
        // Starting anywhere keeps a handle from the previous document from naming something in this one.
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "the product is below 2^30"
        )]
        let handle =
            known.last().map_or_else(|| (js_sys::Math::random() * 1e9) as Handle, |last| last.handle + 1);
        if known.len() == MAX_KNOWN {
            known.remove(0);
        }
        known.push(Known { handle, element: element.clone(), grounds, entered: false });
        handle
    })
}

/// From now on the handle means this element.
pub fn move_to(handle: Handle, element: &Element) {
    KNOWN.with_borrow_mut(|known| {
        known.iter_mut().filter(|k| k.handle == handle).for_each(|k| k.element = element.clone());
    });
}

pub fn get(handle: Handle) -> Option<(Element, Rc<Grounds>)> {
    KNOWN.with_borrow(|known| {
        known.iter().rfind(|k| k.handle == handle).map(|k| (k.element.clone(), k.grounds.clone()))
    })
}

/// Notes that a field's value came from the person or from Mimic, and not from the site.
pub fn mark_entered(handle: Handle) {
    KNOWN.with_borrow_mut(|known| {
        known.iter_mut().filter(|k| k.handle == handle).for_each(|k| k.entered = true);
    });
}

pub fn was_entered(element: &Element) -> bool {
    KNOWN.with_borrow(|known| known.iter().any(|k| k.entered && k.element == *element))
}

pub fn last_entered() -> Option<Element> {
    KNOWN.with_borrow(|known| known.iter().rfind(|k| k.entered).map(|k| k.element.clone()))
}

pub fn forget() {
    KNOWN.take();
}
