use eventcov_macros as eventcov;

struct Ui;

impl Ui {
    fn checkbox(&self, _: &mut bool, _: &str) {}
    fn menu_button(&self, _: &str, _: impl Fn()) {}
}

#[eventcov::component]
fn draw(ui: &Ui, on: &mut bool) {
    #[event(name = "both")]
    {
        ui.checkbox(on, "One");
        ui.checkbox(on, "Other");
    }
    #[event(quits)]
    ui.menu_button("File", || {});
    #[event]
    #[event(quits)]
    ui.checkbox(on, "Twice");
    #[handler]
    ui.checkbox(on, "Statement");
    #[event]
    let _later: u8;
}

fn by_hand(x: bool) {
    eventcov::event!();
    eventcov::event!(x);
    let _: bool = eventcov::event!(x, nam = "typo");
}

fn main() {}
