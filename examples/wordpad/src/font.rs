//! How the text looks on the screen.

use egui::{Color32, FontFamily, FontId, Stroke, TextFormat};

pub(crate) const INKS: [(&str, Color32); 4] = [
    ("Black", Color32::from_rgb(16, 18, 24)),
    ("Blue", Color32::from_rgb(20, 70, 170)),
    ("Green", Color32::from_rgb(16, 110, 60)),
    ("Red", Color32::from_rgb(180, 30, 40)),
];

#[derive(Clone, Debug)]
pub(crate) struct Font {
    pub(crate) family: FontFamily,
    pub(crate) size: u8,
    pub(crate) italic: bool,
    pub(crate) underline: bool,
    pub(crate) strikeout: bool,
    pub(crate) ink: Color32,
}

impl Default for Font {
    fn default() -> Self {
        Self {
            family: FontFamily::Proportional,
            size: 16,
            italic: false,
            underline: false,
            strikeout: false,
            ink: INKS[0].1,
        }
    }
}

impl Font {
    pub(crate) fn format(&self, zoom_percent: u16) -> TextFormat {
        let size = f32::from(self.size) * f32::from(zoom_percent) / 100.0;
        let line = |drawn: bool| Stroke::new(f32::from(drawn), self.ink);
        TextFormat {
            font_id: FontId::new(size, self.family.clone()),
            color: self.ink,
            italics: self.italic,
            underline: line(self.underline),
            strikethrough: line(self.strikeout),
            ..TextFormat::default()
        }
    }
}
