//! Every time limit of the engine.
//!
//! A limit on rest counts only the time during which the page fetches nothing and shows no spinner (see
//! [`crate::page::wait::Wait`]), so it stretches on a slow site or machine.

use std::time::Duration;

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

// Limits on rest.

/// Before Mimic believes what a page shows.
pub const RENDER: Duration = ms(400);
/// Before it believes that a record, or a control, is missing.
pub const FIND_RECORD: Duration = ms(2500);
pub const FIND_CONTROL: Duration = seconds(4);
/// For a page to begin what it did in the demonstration, such as a search after typing.
pub const REACT: Duration = ms(1500);
/// For a select to get its options, and for a widget to show what was done to it.
pub const WIDGET: Duration = seconds(1);
/// For a list to be narrowed by what was typed, in the page or over a socket.
pub const FILTER: Duration = ms(700);
/// For a list to notice that it was scrolled.
pub const SCROLL: Duration = ms(60);
/// For a form to get its values. One that got them late in the demonstration has twice that time, and this more.
pub const FILL_FORM: Duration = seconds(3);
pub const LATE_VALUES: Duration = seconds(8);

// The page and the browser, by the clock.

/// For a page or the browser to do anything at all.
pub const PAGE: Duration = seconds(30);
/// The browser can lose a page that the debugger held as it dropped. This is how long one is given.
pub const STALLED_PAGE: Duration = seconds(3);
/// A page that starts loading this soon after the debugger dropped may be such a one.
pub const AFTER_DEBUGGER_DROP: Duration = ms(500);
/// For an address to change in nothing but its fragment.
pub const FRAGMENT: Duration = seconds(1);
/// A spinner that has turned for this long with nothing being fetched is decoration.
pub const SPINNER: Duration = seconds(10);
/// For a field to show a value that it was given.
pub const ECHO: Duration = ms(600);
/// For a page to draw an answer that has come.
pub const DRAW_ANSWER: Duration = ms(150);
/// For a control that has moved away as it was aimed at. It doubles with each attempt.
pub const MOVING: Duration = ms(10);
/// Pages look on a timer at where a dragged thing rests.
pub const DRAG_REST: Duration = ms(70);
/// The least and the most that a slow retry waits before each step.
pub const SLOW_RETRY: [Duration; 2] = [ms(300), seconds(3)];
/// For the page that a row has left to become like one that was just loaded.
pub const SETTLE: Duration = seconds(5);
/// Some apps reload themselves a moment after a save. This is waited out once for each workflow.
pub const SELF_RELOAD: Duration = ms(2200);
/// A page that has stood for longer is loaded again.
pub const STALE_PAGE: Duration = seconds(60);
pub const PICTURE: Duration = seconds(4);

// The network, by the clock.

/// A request that takes longer than this is a stream, and nothing waits for it.
pub const STREAM: Duration = seconds(10);
/// A form waits this long for a read, and this long for its body once its headers have come.
pub const READ: Duration = seconds(5);
pub const READ_BODY: Duration = seconds(1);
/// A long poll is held for at least this long, and asked again this soon after its answer.
pub const POLL_HELD: Duration = seconds(1);
pub const POLL_RENEWED: Duration = ms(200);
/// For a page to connect its socket, and for a server to greet it if nobody has seen it do that.
pub const CONNECT_SOCKET: Duration = seconds(10);
pub const GREET_SOCKET: Duration = seconds(3);
/// For a request to begin after input that seemed not to arrive.
pub const LATE_REQUEST: Duration = ms(200);
/// For a save that a page holds back while it offers to undo it.
pub const UNDO: Duration = seconds(20);
/// For the browser to confirm that it has stopped a request.
pub const ABORT: Duration = seconds(2);
/// For a site to make a file, and to send it.
pub const MAKE_FILE: Duration = seconds(3 * 60);
pub const SEND_FILE: Duration = seconds(30 * 60);

// The person, by the clock.

/// How long they may leave the tab alone before Mimic gives up on them.
pub const PERSON: Duration = seconds(15 * 60);
/// How long they and the page must have been still before Mimic takes the tab back unasked.
pub const PERSON_STILL: Duration = ms(700);
/// For the page to report the last thing that they did.
pub const LAST_GESTURE: Duration = ms(150);

/// The least and the most time between two looks at something that is awaited.
pub const POLL: [Duration; 2] = [ms(25), ms(100)];
/// The same for a save's verdict, which every row waits for.
pub const VERDICT_POLL: Duration = ms(50);
/// The first pause for a site that asks to slow down and names no time.
pub const BUSY_SITE: Duration = Duration::from_secs(5);
/// A site that asks for a longer one ends the run.
pub const LONGEST_BUSY_SITE: Duration = Duration::from_secs(15 * 60);
/// For a tab to open. A Grid may first have to start a browser.
pub const OPEN_TAB: Duration = Duration::from_secs(330);
