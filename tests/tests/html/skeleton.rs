//! The tests that the page offers to copy.

use eventcov_tests::Project;

use super::page::Page;

/// It is put together as `howToCover` in the page's script does it.
#[test]
fn a_skeleton_starts_as_the_explorer_does_and_covers_its_pair_as_it_is() {
    let project = Project::new("stamps");
    let invariant = "fn invariant(the_name: &Sheet) -> Result<(), String> {\n\
                     assert!(the_name.zoom < 9);\nOk(())\n}\n\nfn start";
    project.replace("tests/explore.rs", "fn start", invariant);
    let page = Page::of(&project, "--test sheet --no-pictures");
    let around = |part: &str| page.0["skeleton"][part].as_str().unwrap();
    let step = |id| page.event(id)["code"].as_str().unwrap();
    let code = [
        around("beforeName"),
        "pasted",
        around("beforeSteps"),
        step("Main.wipe"),
        step("Main.zoom"),
        around("tail"),
    ];
    assert!(around("tail").starts_with("    invariant(harness.state())"));

    project.write("tests/pasted.rs", code.concat());
    let run = project.run("--test pasted --format json").exits(0);
    assert_eq!(run.figures().covered_pairs(), ["Main.wipe Main.zoom"]);
}
