//! The debugger's watch on the network reports every image and script, which is a tenth of a page load's work.
//! It is needed only on a site with a WebSocket or a service worker. Ending it also ends going round that worker.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum NetworkWatch {
    #[default]
    Precaution,
    Off,
    Needed,
}

impl NetworkWatch {
    /// Says whether the watch is to be turned off.
    pub fn relax(&mut self) -> bool {
        let is_needless = *self == Self::Precaution;
        if is_needless {
            *self = Self::Off;
        }
        is_needless
    }

    /// Says whether it is to be turned on again.
    pub fn need(&mut self) -> bool {
        std::mem::replace(self, Self::Needed) == Self::Off
    }
}
