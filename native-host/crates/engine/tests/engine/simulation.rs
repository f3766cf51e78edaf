//! A browser with one tab, and a site that keeps its own list of writes. The site's one page has a field and
//! buttons, and each button posts the field to its own address.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use mimic_engine::browser::{Browser, Incoming};
use mimic_shared::protocol::browser::{Command, DebugCall, Failure, Reply};
use mimic_shared::protocol::page::{Act, Look, PageRequest, PageStatus};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

pub const ORIGIN: &str = "https://books.example";
/// An element's handle is its place here.
pub const CONTROLS: [&str; 4] = ["Invoice", "Save", "Send", "Delete"];
pub const CONFIRMATION: &str = "All saved";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Post {
    pub button: &'static str,
    pub invoice: String,
}

pub enum Fault {
    /// The host dies. The browser carries out what it was already told, and releases what it holds.
    Crash,
    /// What is held or on its way still reaches the site.
    CloseTab,
    /// What is held is released.
    Detach,
    /// What is held or on its way is lost.
    EndBrowser,
    /// Something happens outside the browser.
    Outside(Box<dyn FnOnce() + Send>),
}

/// How the site treats one invoice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quirk {
    /// It stores the invoice, and answers with this status and this notice.
    Answers(u16, &'static str),
    Refuses(u16),
    SendsAnotherInvoice,
    SendsElsewhere,
    SendsTwice,
    SendsNothing,
    LacksButtons,
    DisablesButtons,
    /// The field loses what is typed into it.
    DropsText,
    /// The page asks a question that the demonstration didn't meet, and sends only after a yes.
    AsksFirst,
}

/// What the engine unwinds with when the host dies.
pub struct Crashed;

/// What happened, to judge the engine by.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The site's list.
    pub stored: Vec<Post>,
    /// The writes whose answers reached the engine.
    pub answered: Vec<Post>,
    /// The writes that the fault released.
    pub let_go: Vec<Post>,
    /// How many presses of a button the engine ordered after the fault.
    pub late_presses: usize,
    /// Each command, reply, event and arrival at the site is a moment at which the fault can strike.
    pub moments: usize,
    pub struck: bool,
}

enum Work {
    Obey(u32, Box<Command>),
    Tell(Box<Incoming>),
    /// These name a request by its place in `posts`.
    Store(usize),
    Answer(usize),
}

#[derive(Default, PartialEq)]
enum Life {
    #[default]
    Open,
    TabClosed,
    Ended,
}

#[derive(Default)]
struct Page {
    field: String,
    aimed: usize,
    landed: bool,
}

#[derive(Default)]
struct World {
    history: History,
    fault: Option<(usize, Fault)>,
    quirk: Option<(&'static str, Quirk)>,
    life: Life,
    page: Page,
    attached: bool,
    holding: bool,
    commands: u32,
    posts: Vec<Post>,
    held: BTreeMap<String, usize>,
    work: VecDeque<Work>,
    /// A `wait` that is answered when its time is up.
    waiting: Option<(u32, Instant)>,
}

#[derive(Clone, Default)]
pub struct Simulation(Arc<Mutex<World>>);

impl Simulation {
    pub fn failing(moment: usize, fault: Fault) -> Self {
        Self(Arc::new(Mutex::new(World { fault: Some((moment, fault)), ..World::default() })))
    }

    pub fn with_quirk(invoice: &'static str, quirk: Quirk) -> Self {
        Self(Arc::new(Mutex::new(World { quirk: Some((invoice, quirk)), ..World::default() })))
    }

    /// Lets the browser and the site finish without a host.
    pub fn come_to_rest(&self) -> History {
        let mut world = self.world();
        // The commands that were sent arrive before the disconnection does.
        world.finish_work();
        world.detach();
        world.finish_work();
        world.history.clone()
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    fn moment(&self) {
        let mut world = self.world();
        let now = world.history.moments;
        world.history.moments += 1;
        let Some((_, fault)) = world.fault.take_if(|(moment, _)| *moment == now) else { return };
        world.history.struck = true;
        match fault {
            Fault::Crash => {
                drop(world);
                // Unwinding drops the engine even between two awaits, and this way prints nothing.
                std::panic::resume_unwind(Box::new(Crashed));
            }
            Fault::CloseTab => {
                world.life = Life::TabClosed;
                world.detach();
                world.tell(json!({ "event": "closed" }));
            }
            Fault::Detach if world.attached => {
                world.detach();
                world.tell(json!({ "event": "detached", "by_user": false }));
            }
            Fault::Detach => {}
            Fault::EndBrowser => {
                world.life = Life::Ended;
                world.held.clear();
                world.work.clear();
            }
            Fault::Outside(happen) => happen(),
        }
    }

    /// Works until there is something to tell the engine, or nothing left to do.
    fn advance(&self) -> Option<Incoming> {
        loop {
            let is_moment = !matches!(self.world().work.front()?, Work::Obey(..));
            if is_moment {
                self.moment();
            }
            let mut world = self.world();
            match world.work.pop_front()? {
                Work::Obey(id, command) => world.obey(id, *command),
                Work::Tell(incoming) => return Some(*incoming),
                Work::Store(post) => world.store(post),
                Work::Answer(_) if world.life != Life::Open => {}
                Work::Answer(post) => return Some(world.answer(post)),
            }
        }
    }
}

impl Browser for Simulation {
    fn send(&mut self, command: Command) -> u32 {
        let presses = match &command {
            Command::Input { calls, .. } => calls.iter().any(ends_click),
            Command::Page { request, .. } => matches!(request, PageRequest::Perform { act: Act::Click }),
            _ => false,
        };
        let late = presses && self.world().history.struck;
        self.moment();
        let mut world = self.world();
        world.history.late_presses += usize::from(late);
        world.commands += 1;
        let id = world.commands;
        if world.life != Life::Ended {
            world.work.push_back(Work::Obey(id, Box::new(command)));
        }
        id
    }

    async fn next(&mut self) -> Option<Incoming> {
        if let Some(incoming) = self.advance() {
            return Some(incoming);
        }
        if self.world().life == Life::Ended {
            return None;
        }
        let waiting = self.world().waiting;
        let Some((id, deadline)) = waiting else { return std::future::pending().await };
        sleep_until(deadline).await;
        self.world().waiting = None;
        Some(Incoming::Reply { id, result: Ok(page_reply(&json!("done"))) })
    }
}

impl World {
    /// For the invoice that has been typed.
    fn quirk(&self) -> Option<Quirk> {
        self.quirk.filter(|(invoice, _)| *invoice == self.page.field).map(|(_, quirk)| quirk)
    }

    fn tell(&mut self, event: Value) {
        self.work.push_back(Work::Tell(Box::new(Incoming::Event(parse(event)))));
    }

    fn finish_work(&mut self) {
        while let Some(work) = self.work.pop_front() {
            match work {
                Work::Obey(id, command) => self.obey(id, *command),
                Work::Store(post) => self.store(post),
                Work::Tell(_) | Work::Answer(_) => {}
            }
        }
    }

    fn detach(&mut self) {
        (self.attached, self.holding) = (false, false);
        for post in std::mem::take(&mut self.held).into_values() {
            self.history.let_go.push(self.posts[post].clone());
            self.work.push_back(Work::Store(post));
        }
    }

    fn obey(&mut self, id: u32, command: Command) {
        let result = match command {
            _ if self.life != Life::Open => Err(Failure::TabGone),
            Command::ActiveTab => Ok(parse(json!({ "reply": "tab", "tab": 1, "url": "about:blank" }))),
            Command::Page { request: PageRequest::Wait { ms, .. }, .. } => {
                self.waiting = Some((id, Instant::now() + Duration::from_millis(ms.into())));
                return;
            }
            Command::Page { request, .. } => Ok(page_reply(&self.ask(request))),
            Command::Input { then, .. } if matches!(then[0], PageRequest::Wait { .. }) => {
                Err(Failure::PageGone)
            }
            Command::Input { calls, then, .. } => {
                if self.attached {
                    for call in &calls {
                        self.debug(call);
                    }
                }
                Ok(Reply::Pages { pages: then.into_iter().map(|request| parse(self.ask(request))).collect() })
            }
            Command::Debug { .. } if !self.attached => {
                Err(Failure::Refused { message: "The debugger is not attached.".to_owned() })
            }
            command => {
                self.carry_out(command);
                Ok(Reply::Done)
            }
        };
        self.work.push_back(Work::Tell(Box::new(Incoming::Reply { id, result })));
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Attach { .. } => self.attached = true,
            Command::Release { .. } => self.detach(),
            Command::Navigate { url, .. } => {
                self.page = Page::default();
                self.tell(json!({ "event": "loading" }));
                self.tell(json!({ "event": "navigated", "url": url, "cause": "address", "new_document": true, "at": 0 }));
            }
            Command::Debug { calls, .. } => calls.iter().for_each(|call| self.debug(call)),
            _ => {}
        }
    }

    fn debug(&mut self, call: &DebugCall) {
        let text = |name: &str| call.params[name].as_str().unwrap();
        match call.method.as_str() {
            "Fetch.enable" => self.holding = true,
            "Fetch.continueRequest" => self.work.extend(self.held.remove(text("requestId")).map(Work::Store)),
            "Fetch.failRequest" => {
                let id = text("requestId");
                self.held.remove(id);
                self.tell(
                    json!({ "event": "finished", "id": id, "error": "net::ERR_BLOCKED_BY_CLIENT", "at": 0 }),
                );
            }
            "Input.insertText" => text("text").clone_into(&mut self.page.field),
            _ if ends_click(call) => self.click(),
            _ => {}
        }
    }

    fn ask(&mut self, request: PageRequest) -> Value {
        match request {
            PageRequest::Look { .. } if self.quirk() == Some(Quirk::LacksButtons) => {
                json!({ "look": { "look": Look::ControlMissing { changed: None, hover: None }, "at": 0, "busy": false } })
            }
            PageRequest::Aim { handle: 1.., .. } if self.quirk() == Some(Quirk::DisablesButtons) => {
                json!({ "aim": { "blocked": { "why": "disabled" } } })
            }
            PageRequest::Look { target, values, .. } => {
                let name = target.control.name.show(&values);
                let handle = CONTROLS.iter().position(|control| *control == name).unwrap();
                let found = json!({ "handle": handle, "control": target.control, "score": 1, "references": {}, "record_text": "" });
                json!({ "look": { "look": { "found": found }, "at": 0, "busy": false } })
            }
            PageRequest::Aim { handle, .. } => {
                (self.page.aimed, self.page.landed) = (handle as usize, false);
                json!({ "aim": { "ready": { "x": 1, "y": 1 } } })
            }
            PageRequest::Landing => {
                json!({ "landing": if self.page.landed { "arrived" } else { "nothing" } })
            }
            PageRequest::Read { .. } => {
                let text = if self.quirk() == Some(Quirk::DropsText) { "" } else { &self.page.field };
                json!({ "state": { "state": { "text": text }, "options": [], "references": {} } })
            }
            PageRequest::PageStatus => {
                json!({ "page_status": PageStatus { url: format!("{ORIGIN}/"), ..PageStatus::default() } })
            }
            PageRequest::Perform { act: Act::Click } => {
                self.click();
                json!("done")
            }
            PageRequest::Perform { act: Act::Type { text } } => {
                self.page.field = text;
                json!("done")
            }
            _ => json!("done"),
        }
    }

    fn click(&mut self) {
        self.page.landed = true;
        let post = Post { button: CONTROLS[self.page.aimed], invoice: self.page.field.clone() };
        let posts = match self.quirk() {
            Some(Quirk::SendsAnotherInvoice) => vec![Post { invoice: "INV-9".to_owned(), ..post }],
            Some(Quirk::SendsElsewhere) => vec![Post { button: "Archive", ..post }],
            Some(Quirk::SendsTwice) => vec![post.clone(), post],
            Some(Quirk::SendsNothing) => Vec::new(),
            Some(Quirk::AsksFirst) => {
                return self
                    .tell(json!({ "event": "dialog", "kind": "confirm", "message": "Pay it twice?" }));
            }
            _ => vec![post],
        };
        for post in posts {
            self.post(post);
        }
    }

    fn post(&mut self, post: Post) {
        let request = mimic_shared::request::Request {
            method: "POST".to_owned(),
            url: format!("{ORIGIN}/{}", post.button),
            fields: vec![("invoice".to_owned(), post.invoice.clone())],
            ..Default::default()
        };
        let (place, id) = (self.posts.len(), self.posts.len().to_string());
        self.posts.push(post);
        self.tell(json!({ "event": "requested", "id": id, "request": request, "at": 0 }));
        if self.holding {
            self.tell(json!({ "event": "held", "hold": id, "request": request }));
            self.held.insert(id, place);
        } else {
            self.work.push_back(Work::Store(place));
        }
    }

    fn store(&mut self, post: usize) {
        if !matches!(self.quirk(), Some(Quirk::Refuses(_))) {
            self.history.stored.push(self.posts[post].clone());
        }
        self.work.push_back(Work::Answer(post));
    }

    fn answer(&mut self, post: usize) -> Incoming {
        let id = post.to_string();
        self.history.answered.push(self.posts[post].clone());
        self.tell(json!({ "event": "finished", "id": id, "at": 0 }));
        let (status, notice) = match self.quirk() {
            Some(Quirk::Answers(status, notice)) => (status, notice),
            Some(Quirk::Refuses(status)) => (status, CONFIRMATION),
            _ => (200, CONFIRMATION),
        };
        let texts = json!([{ "text": notice, "tone": "notice" }]);
        self.tell(json!({ "event": "page", "page": { "appeared": { "texts": texts, "at": 0 } } }));
        Incoming::Event(parse(json!({ "event": "answered", "id": id, "status": status, "at": 0 })))
    }
}

fn ends_click(call: &DebugCall) -> bool {
    call.params["type"] == "mouseReleased"
}

fn page_reply(page: &Value) -> Reply {
    parse(json!({ "reply": "page", "page": page }))
}

/// Messages are built as the extension builds them, so that a new optional field needs no change here.
fn parse<T: DeserializeOwned>(message: Value) -> T {
    serde_json::from_value(message).unwrap()
}
