use proptest::prelude::*;

use super::*;

const SOURCE: &str = "one\ntwo\n\nfour\nfive\n";
const DIFF: &str = "\
diff --git a/src/a.rs b/src/a.rs
index 1111111..2222222 100644
--- a/src/a.rs
+++ b/src/a.rs
@@ -1,5 +1,5 @@ fn context
 one
+two
 
 four
--- a removed line that looks like a header
 five
";

/// Which of these ranges of `src/a.rs` the diff touches.
fn touched(diff: &str, ranges: &[RangeInclusive<u32>]) -> Result<Vec<bool>> {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("src/a.rs");
    files::write_atomic(&source, SOURCE).unwrap();
    let diff = Diff::parse(diff, Path::new("d"), folder.path())?;
    let source = fs::canonicalize(source).unwrap();
    let touches = |range: &RangeInclusive<u32>| diff.touches(&source, range.clone());
    ranges.iter().map(touches).collect()
}

#[test]
fn a_removal_touches_only_what_it_was_inside() {
    let ranges = [1..=1, 2..=2, 3..=4, 4..=5, 5..=5];
    let expected = [false, true, false, true, false];
    let no_context = "--- src/a.rs\t2026-01-01\n+++ src/a.rs\t2026-01-02\n\
        @@ -1,0 +2 @@\n+two\n@@ -4 +4,0 @@\n-gone\n\\ No newline at end of file";
    let mail = format!("From 1 Mon\nSubject: x\n\n- a list\n---\n a | 1 +\n\n{DIFF}-- \n2.47\n");
    let padded = DIFF.replace('\n', "  \n");
    for diff in [
        DIFF,
        &padded,
        &DIFF.replace("\n \n", "\n\n"),
        no_context,
        &mail,
    ] {
        assert_eq!(touched(diff, &ranges).unwrap(), expected, "{diff}");
    }
}

#[test]
fn a_diff_with_no_lines_touches_nothing() {
    for diff in [
        "",
        "\n\n",
        "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n",
        "diff --git a/x b/x\nnew file mode 100644\nindex 0000000..e69de29\n",
        "diff --git a/x b/x\nindex 1..2\nGIT binary patch\nliteral 1\nIcmZ?d\n\nliteral 0\nHcmV\n",
        "diff --git a/m b/m\nindex 1..2 160000\n--- a/m\n+++ b/m\n@@ -1 +1 @@\n-Sub 1\n+Sub 2\n",
    ] {
        assert_eq!(touched(diff, &[1..=5]).unwrap(), [false], "{diff}");
    }
}

#[test]
fn each_fault_is_refused_with_its_line() {
    let deleted = "--- a/src/a.rs\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n";
    for (diff, expected) in [
        (DIFF.replace("+two", "+2"), "d:7: the diff does not match"),
        (DIFF.replace("a.rs", "b.rs"), "d:4: the diff does not match"),
        (DIFF.repeat(2), "`src/a.rs` is changed twice"),
        (
            deleted.to_owned(),
            "`src/a.rs` is deleted, but still exists",
        ),
        (
            DIFF.replace(" five\n", ""),
            "d:5: the diff ends in the middle",
        ),
        (
            DIFF.replace(" four", "four"),
            "d:9: this line is no part of the hunk",
        ),
        (
            format!("{DIFF}+six\n"),
            "d:12: this line is no part of a diff",
        ),
        (
            DIFF.replace("+1,5", "+1,3"),
            "d:9: the hunk has other lines",
        ),
        (
            DIFF.replace("+1,5", "+x"),
            "d:5: this hunk header is damaged",
        ),
        (
            DIFF.replace("+1,5", "+0,5"),
            "d:5: this hunk header is damaged",
        ),
        (
            DIFF.replace("+1,5", "+4294967295,5"),
            "d:5: this hunk header is damaged",
        ),
        (
            DIFF.replace("+++ b", "+++ \"b"),
            "d:4: this path is badly quoted",
        ),
        (
            "@@ -1 +1 @@\n-a\n+b\n".to_owned(),
            "d:1: this hunk has no `---`",
        ),
        (
            "\nfatal: bad revision\n".to_owned(),
            "d:2: this is not a unified diff",
        ),
        (
            "diff --cc src/a.rs\n".to_owned(),
            "d:1: this is the combined diff",
        ),
        (
            format!("\u{1b}[1m{DIFF}"),
            "d:1: this diff holds colour codes",
        ),
    ] {
        let error = touched(&diff, &[]).unwrap_err().to_string();
        assert!(error.contains(expected), "{diff}: {error}");
    }
}

#[test]
fn a_file_whose_changes_are_hidden_is_not_untouched() {
    let diff = "Binary files old/src/a.rs and new/src/a.rs differ\n";
    let error = touched(diff, &[1..=1]).unwrap_err().to_string();
    assert!(error.contains("d:1: `src/a.rs` holds events"), "{error}");
}

#[test]
fn too_many_lines_are_refused() {
    let error = touched(&"\n".repeat(5_000_001), &[]).unwrap_err();
    assert!(error.cause.contains("limit of 5 million lines"), "{error}");
}

/// A diff that is cut short would hold fewer events against the thresholds.
#[test]
fn a_diff_cut_at_any_byte_is_refused() {
    for end in 1..DIFF.trim_end().len() {
        assert!(touched(&DIFF[..end], &[]).is_err(), "{}", &DIFF[..end]);
    }
}

proptest! {
    #[test]
    fn any_edit_is_read_or_refused_with_a_place(text in crate::gate::fuzz::edits_of(DIFF)) {
        match parse::parse(&text, Path::new("d")) {
            Ok(files) => for line in files.iter().flat_map(|file| &file.lines) {
                let shown = text.lines().nth(line.shown_at - 1).unwrap();
                prop_assert!(line.number > 0 && shown.ends_with(line.text));
            },
            Err(error) => prop_assert!(error.place.is_some()),
        }
    }
}
