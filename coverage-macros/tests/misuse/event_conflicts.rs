use eventcov_macros as eventcov;

#[eventcov::handler(opens = "A", shows = "b")]
fn case_0() {}

#[eventcov::handler(quits, closes_dialog)]
fn case_1() {}

#[eventcov::handler(opens_menu, closes_window)]
fn case_2() {}

#[eventcov::handler(skip = "why", opens = "A")]
fn case_3() {}

#[eventcov::handler(global, forwards)]
fn case_4() {}

#[eventcov::handler(maybe)]
fn case_5() {}

#[eventcov::handler(label = 1)]
fn case_6() {}

#[eventcov::handler(each = ["a"], was = "Main.b")]
fn case_7() {}

#[eventcov::handler(kind = "menu-open", quits)]
fn case_8() {}

#[eventcov::handler(kind = "restricted-focus")]
fn case_9() {}

fn main() {}
