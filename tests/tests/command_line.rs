//! The parts of the command line that need no project.

use eventcov_tests::Project;

#[test]
fn completions_name_the_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Project::empty("anywhere")
            .eventcov(["completions", shell])
            .exits(0)
            .stdout_has("completions");
    }
}
