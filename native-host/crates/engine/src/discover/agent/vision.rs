//! A picture of the page, and the one place where its pixels become the window's.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub struct Picture {
    pub base64: String,
    size: (u32, u32),
    window_width: f64,
}

impl Picture {
    pub fn new(jpeg: &[u8], window_width: f64) -> Option<Self> {
        let size = imagesize::blob_size(jpeg).ok()?;
        Some(Self {
            base64: STANDARD.encode(jpeg),
            size: (size.width.try_into().ok()?, size.height.try_into().ok()?),
            window_width,
        })
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// `None` for a point outside the picture.
    pub fn in_window(&self, x: u32, y: u32) -> Option<(f64, f64)> {
        let scale = self.window_width / f64::from(self.size.0);
        (x < self.size.0 && y < self.size.1).then(|| (f64::from(x) * scale, f64::from(y) * scale))
    }
}
