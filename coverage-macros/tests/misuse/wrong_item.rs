use eventcov_macros as eventcov;

#[eventcov::component]
struct Editor;

#[eventcov::handler]
impl Editor {}

#[eventcov::handler]
enum Command {}

trait Tool {
    #[eventcov::handler]
    fn apply(&self);
}

#[eventcov::handler]
const fn constant() {}

#[derive(eventcov::Events)]
struct Commands;

#[derive(eventcov::Events)]
#[event(quits)]
enum Shared {}

fn main() {}
