//! Shortcuts on the computer that runs a workflow, which may be another kind than the one it was taught on.

use mimic_shared::keys::{MAC_CONTROL, split_key};

/// What differs by more than Control and Command: as elsewhere, and as on a Mac.
const COUNTERPARTS: [(&str, &str); 2] = [("Control+Home", "Meta+ArrowUp"), ("Control+End", "Meta+ArrowDown")];

#[derive(Clone, Copy, PartialEq)]
pub enum Keyboard {
    Mac,
    Other,
}

impl Keyboard {
    pub const HERE: Self = if cfg!(target_os = "macos") { Self::Mac } else { Self::Other };

    /// The keys that mean here what `taught` meant.
    pub fn keys_for(self, taught: &str) -> String {
        let (from, to) = if self == Self::Mac { ("Control", "Meta") } else { ("Meta", "Control") };
        let pairs =
            COUNTERPARTS.map(|(other, mac)| if self == Self::Mac { (other, mac) } else { (mac, other) });
        if let Some((_, own)) = pairs.iter().find(|(foreign, _)| *foreign == taught) {
            return (*own).to_owned();
        }
        let (held, name) = split_key(taught);
        let own = held.iter().map(|&key| match key {
            MAC_CONTROL => "Control",
            _ if key == from => to,
            _ => key,
        });
        own.chain([name]).collect::<Vec<_>>().join("+")
    }

    /// On a Mac the system turns keys into edits, so a key from the debugger must name its own.
    pub fn edit_of(self, keys: &str) -> Option<&'static str> {
        Some(match &*keys.to_lowercase() {
            _ if self != Self::Mac => return None,
            "meta+a" => "selectAll",
            "meta+c" => "copy",
            "meta+x" => "cut",
            "meta+v" => "paste",
            "meta+z" => "undo",
            "meta+shift+z" | "meta+y" => "redo",
            "meta+arrowup" => "moveToBeginningOfDocument",
            "meta+arrowdown" => "moveToEndOfDocument",
            "meta+arrowleft" => "moveToLeftEndOfLine",
            "meta+arrowright" => "moveToRightEndOfLine",
            "meta+backspace" => "deleteToBeginningOfLine",
            "backspace" => "deleteBackward",
            "delete" => "deleteForward",
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_means_the_same_on_either_keyboard() {
        for (taught, mac, other) in [
            ("Control+Enter", "Meta+Enter", "Control+Enter"),
            ("Meta+Shift+s", "Meta+Shift+s", "Control+Shift+s"),
            ("MacControl+Enter", "Control+Enter", "Control+Enter"),
            ("Control+End", "Meta+ArrowDown", "Control+End"),
            ("Meta+ArrowUp", "Meta+ArrowUp", "Control+Home"),
            ("Control", "Control", "Control"),
        ] {
            assert_eq!([Keyboard::Mac, Keyboard::Other].map(|own| own.keys_for(taught)), [mac, other]);
        }
    }

    #[test]
    fn only_a_mac_is_told_the_edit() {
        let edit = |own: Keyboard| own.edit_of(&own.keys_for("Control+a"));
        assert_eq!([Keyboard::Mac, Keyboard::Other].map(edit), [Some("selectAll"), None]);
    }
}
