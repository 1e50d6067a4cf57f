use eventcov_macros as eventcov;

struct Editor {
    saved: bool,
}

#[eventcov::component("Main")]
impl Editor {
    fn draw(&mut self) {
        #[event(quits)]
        self.save();
        #[scope(window = "find")]
        if self.saved {
            self.saved = ;
        }
    }

    fn save(&mut self) {}
}

fn caller(editor: &mut Editor) {
    editor.draw();
    editor.save();
}

fn main() {}
