use eventcov_macros as eventcov;

#[eventcov::handler(nmae = "open")]
fn case_0() {}

#[eventcov::handler(colour)]
fn case_1() {}

#[eventcov::handler("open")]
fn case_2() {}

#[eventcov::handler(name)]
fn case_3() {}

#[eventcov::handler(name = open)]
fn case_4() {}

#[eventcov::handler(name = " ")]
fn case_5() {}

#[eventcov::handler(name = "a", name = "b")]
fn case_6() {}

#[eventcov::handler(quits = true)]
fn case_7() {}

#[eventcov::handler(name = "a" quits)]
fn case_8() {}

#[eventcov::handler(kind = "restricted")]
fn case_9() {}

#[eventcov::handler(on = "hover")]
fn case_10() {}

#[eventcov::handler(within = "file..recent")]
fn case_11() {}

#[eventcov::handler(opens = "File.Open")]
fn case_12() {}

#[eventcov::handler(each = [])]
fn case_13() {}

#[eventcov::handler(each = ["a", "a"])]
fn case_14() {}

#[eventcov::handler(was = "old")]
fn case_15() {}

#[eventcov::handler(skip)]
fn case_16() {}

#[eventcov::handler(egui = "eframe::egui")]
fn case_17() {}

fn main() {}
