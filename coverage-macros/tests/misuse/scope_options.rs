use eventcov_macros as eventcov;

#[eventcov::component(Main)]
fn case_0() {}

#[eventcov::component("A", component = "B")]
fn case_1() {}

#[eventcov::component(part = "A", unprompted)]
fn case_2() {}

#[eventcov::component(open_at_start)]
fn case_3() {}

#[eventcov::component(unprompted)]
fn case_4() {}

#[eventcov::component(uses = "Picker")]
fn case_5() {}

#[eventcov::component(name = "fill")]
fn case_6() {}

eventcov::window!(find);
eventcov::window!("find", menu = "edit");
eventcov::dialog!("Error", unpromted);

fn main() {}
