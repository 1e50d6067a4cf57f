//! The menu bar.

use egui::containers::menu::MenuConfig;
use egui::{Align, Button, MenuBar, Ui, ViewportCommand};

use crate::command::Command;
use crate::dialogs::{Dialog, FormatFont, PageSetup};
use crate::search::SearchWindow;
use crate::{Wordpad, theme};

#[eventcov::component("Main")]
impl Wordpad {
    pub(crate) fn menus(&mut self, ui: &mut Ui) {
        let bar = MenuBar::new().style(theme::menu);
        bar.config(MenuConfig::new().style(theme::menu))
            .ui(ui, |ui| {
                self.file_menu(ui);
                self.edit_menu(ui);
                self.view_menu(ui);
                self.insert_menu(ui);
                self.format_menu(ui);
                ui.menu_button("Help", |ui| {
                    #[event(opens = "About")]
                    if ui.button("About Wordpad").clicked() {
                        self.open_dialog(Dialog::About);
                    }
                });
            });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| {
            ui.set_min_width(150.0);
            #[event(opens = "SaveChanges", maybe)]
            if ui.add(Button::new("New").shortcut_text("Ctrl+N")).clicked() {
                self.new_document();
            }
            #[event(opens = "FileOpen")]
            if ui
                .add(Button::new("Open…").shortcut_text("Ctrl+O"))
                .clicked()
            {
                self.ask_to_open();
            }
            #[event(opens = "FileSave", maybe)]
            if ui
                .add(Button::new("Save").shortcut_text("Ctrl+S"))
                .clicked()
            {
                self.save();
            }
            #[event(opens = "FileSave")]
            if ui.button("Save as…").clicked() {
                self.ask_to_save(false);
            }
            ui.separator();
            #[event(opens = "PageSetup")]
            if ui.button("Page setup…").clicked() {
                self.open_dialog(Dialog::PageSetup(PageSetup::new(self.page)));
            }
            #[event(opens = "Print")]
            if ui
                .add(Button::new("Print…").shortcut_text("Ctrl+P"))
                .clicked()
            {
                self.ask_to_print();
            }
            ui.separator();
            #[event(quits)]
            if ui.button("Exit").clicked() {
                ui.send_viewport_cmd(ViewportCommand::Close);
            }
        });
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        ui.menu_button("Edit", |ui| {
            ui.set_min_width(150.0);
            let document = &mut self.document;
            let undo = Button::new("Undo").shortcut_text("Ctrl+Z");
            if ui.add_enabled(document.can_undo(), undo).clicked() {
                document.undo();
            }
            let redo = Button::new("Redo").shortcut_text("Ctrl+Y");
            if ui.add_enabled(document.can_redo(), redo).clicked() {
                document.redo();
            }
            ui.separator();
            let selected = !document.selection().is_empty();
            if ui.add_enabled(selected, Button::new("Cut")).clicked() {
                ui.copy_text(document.selected_text().to_owned());
                document.insert("");
            }
            if ui.add_enabled(selected, Button::new("Copy")).clicked() {
                ui.copy_text(document.selected_text().to_owned());
            }
            let copied = !self.clipboard.is_empty();
            if ui.add_enabled(copied, Button::new("Paste")).clicked() {
                document.insert(&self.clipboard);
            }
            if ui.add_enabled(selected, Button::new("Delete")).clicked() {
                document.insert("");
            }
            if ui.button("Select all").clicked() {
                document.select(0..document.text().len());
            }
            ui.separator();
            #[event(shows = "find")]
            if ui
                .add(Button::new("Find…").shortcut_text("Ctrl+F"))
                .clicked()
            {
                self.show_search(SearchWindow::Find);
            }
            #[event(shows = "replace")]
            if ui
                .add(Button::new("Replace…").shortcut_text("Ctrl+H"))
                .clicked()
            {
                self.show_search(SearchWindow::Replace);
            }
        });
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        let view = &mut self.view;
        ui.menu_button("View", |ui| {
            ui.checkbox(&mut view.toolbar, "Toolbar");
            ui.checkbox(&mut view.ruler, "Ruler");
            ui.checkbox(&mut view.status_bar, "Status bar");
            ui.separator();
            ui.menu_button("Zoom", |ui| {
                if ui.button("Zoom in").clicked() {
                    view.zoom_percent = (view.zoom_percent + 25).min(200);
                }
                if ui.button("Zoom out").clicked() {
                    view.zoom_percent = (view.zoom_percent - 25).max(50);
                }
                if ui.button("Actual size").clicked() {
                    view.zoom_percent = 100;
                }
            });
        });
    }

    fn insert_menu(&mut self, ui: &mut Ui) {
        ui.menu_button("Insert", |ui| {
            self.commands(
                ui,
                &[Command::Bullet, Command::PageBreak, Command::FileName],
            );
            ui.menu_button("Symbol", |ui| {
                self.commands(ui, &[Command::Dash, Command::Copyright]);
            });
        });
    }

    fn format_menu(&mut self, ui: &mut Ui) {
        ui.menu_button("Format", |ui| {
            #[event(opens = "FormatFont")]
            if ui.button("Font…").clicked() {
                self.open_dialog(Dialog::FormatFont(FormatFont::new(self.font.clone())));
            }
            ui.menu_button("Align", |ui| {
                ui.radio_value(&mut self.alignment, Align::Min, "Left");
                ui.radio_value(&mut self.alignment, Align::Center, "Centre");
                ui.radio_value(&mut self.alignment, Align::Max, "Right");
            });
            ui.menu_button("Change case", |ui| {
                self.commands(ui, &[Command::Uppercase, Command::Lowercase]);
            });
        });
    }

    fn commands(&mut self, ui: &mut Ui, commands: &[Command]) {
        for command in commands {
            #[event(forwards)]
            if ui.button(command.label()).clicked() {
                command.run(&mut self.document);
            }
        }
    }
}
