//! The paper, and how much text fits on it. Lengths are millimetres.

/// The widest margin. It leaves room for text on every paper.
pub(crate) const MAX_MARGIN: u16 = 70;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Page {
    pub(crate) paper: Paper,
    pub(crate) orientation: Orientation,
    pub(crate) left: u16,
    pub(crate) right: u16,
    pub(crate) top: u16,
    pub(crate) bottom: u16,
    pub(crate) pitch: Pitch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paper {
    A4,
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    Portrait,
    Landscape,
}

/// A printer's characters per inch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pitch {
    Standard = 10,
    Condensed = 17,
}

/// The characters that fit between the margins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            paper: Paper::A4,
            orientation: Orientation::Portrait,
            left: 20,
            right: 20,
            top: 15,
            bottom: 15,
            pitch: Pitch::Standard,
        }
    }
}

impl Page {
    /// The width and the height.
    pub(crate) fn size(self) -> (u16, u16) {
        let (short, long) = match self.paper {
            Paper::A4 => (210, 297),
            Paper::Letter => (216, 279),
        };
        match self.orientation {
            Orientation::Portrait => (short, long),
            Orientation::Landscape => (long, short),
        }
    }

    pub(crate) fn grid(self) -> Grid {
        const LINES_PER_INCH: usize = 6;
        let fitting = |length: u16, per_inch: usize| usize::from(length) * per_inch * 10 / 254;
        let (width, height) = self.size();
        Grid {
            columns: fitting(width - self.left - self.right, self.pitch as usize),
            rows: fitting(height - self.top - self.bottom, LINES_PER_INCH),
        }
    }
}
