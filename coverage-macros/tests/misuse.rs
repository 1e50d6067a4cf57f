//! Each misuse gives one short error, on the guilty token.

#[test]
fn misuse() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
