//! The sheet of paper that the user types on, and the ruler above it.

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Align2, CentralPanel, Color32, FontId, Frame, Id, Margin, Popup, Pos2, Rect, Response,
    ScrollArea, Sense, Shape, Stroke, TextBuffer, TextEdit, Ui, UiBuilder, pos2, vec2,
};

use crate::page::{MAX_MARGIN, Orientation, Page};
use crate::{Wordpad, theme};

const POINTS_PER_MM: f32 = 3.1;

#[eventcov::component("Main")]
impl Wordpad {
    pub(crate) fn sheet(&mut self, ui: &mut Ui) {
        let desk = Frame::new().fill(theme::DESK).inner_margin(Margin {
            bottom: 0,
            ..Margin::same(10)
        });
        CentralPanel::default().frame(desk).show(ui, |ui| {
            let millimetres = f32::from(self.page.size().0);
            let scale = POINTS_PER_MM.min(ui.available_width() / millimetres);
            let aside = (ui.available_width() - millimetres * scale) / 2.0;
            let column = ui.max_rect().shrink2(vec2(aside, 0.0));
            ui.scope_builder(UiBuilder::new().max_rect(column), |ui| {
                if self.view.ruler {
                    self.ruler(ui, scale);
                }
                self.paper(ui, scale);
            });
        });
    }

    fn ruler(&mut self, ui: &mut Ui, scale: f32) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 22.0));
        let mut page = self.page;
        let left = rect.left() + f32::from(page.left) * scale;
        let right = rect.right() - f32::from(page.right) * scale;
        paint_ruler(ui, rect, left, right, scale);

        let margin = |points: f32| ((points / scale).round() as u16).min(MAX_MARGIN);
        let pointer = ui.input(|input| input.pointer.interact_pos());
        let left_margin = marker(ui, pos2(left, rect.bottom()), "Left margin");
        if left_margin.dragged() {
            page.left = pointer.map_or(page.left, |at| margin(at.x - rect.left()));
            self.move_margins(ui, page);
        }
        let right_margin = marker(ui, pos2(right, rect.bottom()), "Right margin");
        if right_margin.dragged() {
            page.right = pointer.map_or(page.right, |at| margin(rect.right() - at.x));
            self.move_margins(ui, page);
        }
    }

    fn move_margins(&mut self, ui: &Ui, mut page: Page) {
        // egui closes menus on a click elsewhere, but not on a drag.
        Popup::close_all(ui.ctx());
        self.set_page(page);
        if cfg!(feature = "fault-drag") {
            page.orientation = Orientation::Portrait;
            self.grid = page.grid();
        }
    }

    fn paper(&mut self, ui: &mut Ui, scale: f32) {
        let mut body = ui.available_rect_before_wrap();
        ui.painter().add(theme::SHADOW.as_shape(body, 0));
        ui.painter().rect_filled(body, 0, Color32::WHITE);
        body.min += vec2(f32::from(self.page.left), f32::from(self.page.top)) * scale;
        body.max.x -= f32::from(self.page.right) * scale;
        ui.scope_builder(UiBuilder::new().max_rect(body), |ui| {
            ScrollArea::vertical().show(ui, |ui| self.editor(ui, body));
        });
    }

    fn editor(&mut self, ui: &mut Ui, body: Rect) {
        let id = editor_id();
        let focused = ui.memory(|memory| memory.has_focus(id));
        self.lend_cursor(ui, id);

        // A text field drops its selection with the focus, so menus and Find need it painted here.
        let highlight = if focused {
            0..0
        } else {
            self.document.selection()
        };
        let (format, alignment) = (self.font.format(self.view.zoom_percent), self.alignment);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = highlighted(text.as_str(), &highlight, &format);
            job.wrap.max_width = width;
            job.halign = alignment;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };

        let mut text = self.text().to_owned();
        let typing = ui.add(
            TextEdit::multiline(&mut text)
                .id(id)
                .frame(Frame::NONE)
                .lock_focus(true)
                .align(Align2([alignment, egui::Align::Min]))
                .desired_width(body.width())
                .min_size(body.size())
                .layouter(&mut layouter),
        );
        #[event(name = "typing")]
        if typing.changed() {
            self.document.accept_typing(&text);
        }
        if typing.has_focus() {
            self.take_cursor(ui, id);
        }
        if std::mem::take(&mut self.search.reveal) {
            let caret = self.cursor_at(self.document.selection().start);
            let row = layouter(ui, &text, body.width()).pos_from_cursor(caret);
            ui.scroll_to_rect(row.translate(typing.rect.min.to_vec2()), None);
        }
        typing.accessible_name("Document");
    }

    fn cursor_at(&self, offset: usize) -> CCursor {
        CCursor::new(self.text()[..offset].chars().count())
    }

    fn lend_cursor(&self, ui: &Ui, id: Id) {
        let (anchor, caret) = self.document.cursor;
        let range = CCursorRange::two(self.cursor_at(anchor), self.cursor_at(caret));
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let ends = |range: CCursorRange| (range.secondary.index, range.primary.index);
        if state.cursor.char_range().map(ends) != Some(ends(range)) {
            state.cursor.set_char_range(Some(range));
            state.store(ui.ctx(), id);
        }
    }

    fn take_cursor(&mut self, ui: &Ui, id: Id) {
        let state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        if let Some(range) = state.cursor.char_range() {
            let offset = |cursor: CCursor| {
                let before = self.text().chars().take(cursor.index.0);
                before.map(char::len_utf8).sum()
            };
            self.document.cursor = (offset(range.secondary), offset(range.primary));
        }
    }
}

pub(crate) fn editor_id() -> Id {
    Id::unique("document")
}

fn highlighted(text: &str, range: &std::ops::Range<usize>, format: &egui::TextFormat) -> LayoutJob {
    let Some(selected) = text.get(range.clone()).filter(|text| !text.is_empty()) else {
        return LayoutJob::single_section(text.to_owned(), format.clone());
    };
    let mut marked = format.clone();
    marked.background = theme::SELECTION;
    let mut job = LayoutJob::default();
    job.append(&text[..range.start], 0.0, format.clone());
    job.append(selected, 0.0, marked);
    job.append(&text[range.end..], 0.0, format.clone());
    job
}

fn paint_ruler(ui: &Ui, rect: Rect, left: f32, right: f32, scale: f32) {
    let painter = ui.painter();
    painter.rect_filled(rect, 3, theme::BAR);
    let between = Rect::from_x_y_ranges(left..=right, rect.y_range());
    painter.rect_filled(between, 0, Color32::WHITE);
    let (font, ink) = (FontId::proportional(10.0), Color32::from_gray(90));
    for step in 1..(rect.width() / scale / 5.0).round() as u16 {
        let at = rect.left_center() + vec2(f32::from(step) * 5.0 * scale, 0.0);
        if step % 2 == 0 {
            painter.text(at, Align2::CENTER_CENTER, step / 2, font.clone(), ink);
        } else {
            painter.vline(at.x, at.y - 2.0..=at.y + 2.0, (1.0, ink));
        }
    }
}

/// A triangle on the ruler that can be dragged.
fn marker(ui: &Ui, base: Pos2, name: &str) -> Response {
    let corners = [vec2(0.0, -6.0), vec2(7.0, 3.0), vec2(-7.0, 3.0)];
    let triangle = corners.map(|corner| base + corner).to_vec();
    ui.painter()
        .add(Shape::convex_polygon(triangle, theme::ACCENT, Stroke::NONE));
    let grip = Rect::from_center_size(base - vec2(0.0, 6.0), vec2(16.0, 20.0));
    ui.interact(grip, Id::unique(name), Sense::drag())
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
        .accessible_name(name)
}
