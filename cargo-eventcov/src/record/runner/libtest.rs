//! Reads the results from what Rust's standard test harness prints.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::runs::TestResult;

/// No line that matters is longer, and a test may print without end.
const MAX_LINE: usize = 1 << 16;

/// Takes a test binary's standard output as it comes.
#[derive(Debug, Default)]
pub(crate) struct Output {
    line: Vec<u8>,
    /// What stood before the harness's first line.
    mark: String,
    /// How many tests it said that it would run.
    started: Option<usize>,
    /// From lines such as `test name ... ok`, which `--quiet` leaves out and `--no-capture` breaks.
    announced: BTreeMap<String, TestResult>,
    /// The names under the last `failures:`.
    listed: BTreeSet<String>,
    /// How many tests failed, if the last line so far is the summary.
    summary: Option<usize>,
}

impl Output {
    pub(crate) fn take(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() < MAX_LINE {
                self.line.extend_from_slice(piece);
            }
            if piece.ends_with(b"\n") {
                let plain = anstream::adapter::strip_bytes(&self.line).into_vec();
                self.line.clear();
                self.take_line(String::from_utf8_lossy(&plain).trim_end());
            }
        }
    }

    fn take_line(&mut self, line: &str) {
        if self.started.is_none()
            && let Some((mark, _)) = line.rsplit_once("running ")
            && announced_count(&line[mark.len()..]).is_some()
        {
            self.mark = mark.to_owned();
        }
        let line = unmarked(line, &self.mark);
        if let Some(counts) = line.strip_prefix("test result: ") {
            let count = |of| {
                let mut counts = counts.split([';', '.']);
                counts.find_map(|count| count.strip_suffix(of)?.trim().parse::<usize>().ok())
            };
            let kinds = [" passed", " failed", " ignored", " measured"];
            // A test may run a harness of its own, which prints to the same stream.
            let is_own = self.started == Some(kinds.into_iter().filter_map(count).sum());
            self.summary = count(" failed").filter(|_| is_own);
        } else if let Some((name, result)) = line
            .strip_prefix("test ")
            .and_then(|rest| rest.split_once(" ... "))
        {
            let name = name.trim_end_matches(" - should panic").trim_end();
            let result = match result.split(" <").next() {
                Some("ok") => TestResult::Passed,
                Some("FAILED") => TestResult::Failed,
                _ => return,
            };
            // A later line of this shape is in some failed test's own output.
            self.announced.entry(name.to_owned()).or_insert(result);
            self.summary = None;
        } else if let Some(count) = announced_count(line) {
            self.started.get_or_insert(count);
            self.summary = None;
        } else if line == "failures:" {
            self.listed.clear();
        } else if let Some(name) = line.strip_prefix("    ") {
            self.listed.insert(name.to_owned());
        }
    }

    /// Whether the harness has printed its summary.
    pub(super) fn is_complete(&self) -> bool {
        self.summary.is_some()
    }

    /// Whether the process ended in the middle of its tests, as when one calls `exit`.
    fn ended_early(&self) -> bool {
        self.started.is_some() && !self.is_complete()
    }

    /// Whether an exit code of 0 is not to be believed. A runner that is a pipeline loses the code.
    pub(super) fn contradicts_success(&self) -> bool {
        self.ended_early() || self.summary.is_some_and(|failed| failed > 0)
    }

    /// The result of one of the binary's tests. `succeeded` is the process's own.
    pub(crate) fn result(&self, test: &str, succeeded: bool) -> TestResult {
        match self.summary {
            _ if succeeded && !self.contradicts_success() => TestResult::Passed,
            Some(failed) if failed > 0 && failed == self.listed.len() => {
                if self.listed.contains(test) {
                    TestResult::Failed
                } else {
                    TestResult::Passed
                }
            }
            _ => self
                .announced
                .get(test)
                .copied()
                .unwrap_or(TestResult::Unknown),
        }
    }
}

/// Reads `running 3 tests`, which a shuffled run follows with its seed.
fn announced_count(line: &str) -> Option<usize> {
    let (count, rest) = line.strip_prefix("running ")?.split_once(' ')?;
    count.parse().ok().filter(|_| rest.starts_with("test"))
}

/// A line without what a runner has put before it. That may vary from `mark` as a clock does.
fn unmarked<'a>(line: &'a str, mark: &str) -> &'a str {
    if let Some(rest) = line.strip_prefix(mark) {
        return rest;
    }
    // Each of its signs, such as a bracket or the space after a word, is in the line too.
    let varies = |c: char| c.is_alphanumeric() || c.is_whitespace();
    let words = mark.trim_end();
    let mut rest = line;
    for sign in words.chars().filter(|&c| !varies(c)) {
        match rest.trim_start_matches(varies).strip_prefix(sign) {
            Some(after) => rest = after,
            None => return line,
        }
    }
    let last_words = &words[words.trim_end_matches(varies).len()..];
    for _ in last_words.split_whitespace() {
        rest = rest.trim_start().trim_start_matches(char::is_alphanumeric);
    }
    // An empty line has lost the space after its mark.
    let space = if rest.is_empty() {
        ""
    } else {
        &mark[words.len()..]
    };
    rest.strip_prefix(space).unwrap_or(line)
}

/// The names in the output of `--list`.
pub(crate) fn listed_tests(output: &str) -> impl Iterator<Item = &str> {
    // libtest ends with a line such as `3 tests, 0 benchmarks`.
    let mark = output.lines().rev().find_map(|line| {
        let (tests, _) = line
            .rsplit_once(", ")
            .filter(|it| it.1.contains(" benchmark"))?;
        let count = tests.trim_end_matches('s').strip_suffix(" test")?;
        Some(count.trim_end_matches(|c: char| c.is_ascii_digit()))
    });
    output.lines().filter_map(move |line| {
        let line = unmarked(line, mark.unwrap_or_default());
        line.strip_suffix(": test")
            .or(line.strip_suffix(": benchmark"))
    })
}

/// Those of a test binary's arguments that may decide which tests run.
pub(crate) fn filters(args: &[String]) -> Vec<String> {
    const SWITCHES: [&str; 7] = [
        "--nocapture",
        "--no-capture",
        "--show-output",
        "-q",
        "--quiet",
        "--report-time",
        "--shuffle",
    ];
    const VALUED: [&str; 6] = [
        "--test-threads",
        "--color",
        "--format",
        "--logfile",
        "--shuffle-seed",
        "-Z",
    ];
    let mut filters = Vec::new();
    let mut args = args.iter().map(String::as_str);
    while let Some(arg) = args.next() {
        let flag = arg.split('=').next().unwrap_or(arg);
        if VALUED.contains(&arg) {
            args.next();
        } else if arg == "--skip" {
            filters.push(format!("--skip={}", args.next().unwrap_or_default()));
        } else if !(SWITCHES.contains(&arg) || VALUED.contains(&flag) || arg.starts_with("-Z")) {
            filters.push(arg.to_owned());
        }
    }
    filters
}

#[cfg(test)]
mod tests {
    use super::TestResult::*;
    use super::*;

    fn results(printed: &str, succeeded: bool) -> [TestResult; 3] {
        let mut output = Output::default();
        printed
            .as_bytes()
            .chunks(7)
            .for_each(|chunk| output.take(chunk));
        ["a", "m::b", "c"].map(|test| output.result(test, succeeded))
    }

    #[test]
    fn the_final_list_of_failures_outweighs_what_tests_print() {
        let printed = "running 3 tests\n.F.\nfailures:\n\n---- m::b stdout ----\ntest m::b ... ok\n\
                       failures:\n    a\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n\n\
                       failures:\n    m::b\n\ntest result: FAILED. 2 passed; 1 failed; 0 ignored\n";
        assert_eq!(results(printed, false), [Passed, Failed, Passed]);
    }

    #[test]
    fn without_a_summary_only_announced_tests_have_a_verdict() {
        let printed = "running 3 tests\r\ntest a - should panic ... \x1b[32mok\x1b(B\x1b[m\r\n\
                       test m::b ... FAILED\ntest c ... ";
        for succeeded in [false, true] {
            assert_eq!(results(printed, succeeded), [Passed, Failed, Unknown]);
        }
    }

    #[test]
    fn a_shuffled_run_that_ends_early_has_not_passed() {
        let printed = "\nrunning 3 tests (shuffle seed: 7)\ntest a ... ok\n";
        assert_eq!(results(printed, true), [Passed, Unknown, Unknown]);
    }

    #[test]
    fn the_summary_of_a_harness_that_a_test_ran_is_not_the_binarys() {
        let outer = "running 3 tests\ntest a ... ok\n\nrunning 1 test\n";
        let passed = format!("{outer}test result: ok. 1 passed; 0 failed; 0 ignored\n");
        assert_eq!(results(&passed, true), [Passed, Unknown, Unknown]);
        let failed = format!("{outer}failures:\n    x\ntest result: FAILED. 0 passed; 1 failed\n");
        assert_eq!(results(&failed, false), [Passed, Unknown, Unknown]);
        let whole = format!("{passed}test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\n");
        assert_eq!(results(&whole, true), [Passed; 3]);
    }

    #[test]
    fn a_runner_may_mark_each_line_and_lose_the_exit_code() {
        let printed = "\nrunning 3 tests\nF..\nfailures:\n    a\n\n\
                       test result: FAILED. 2 passed; 1 failed; 0 ignored";
        let listing = "a: test\nm::b: test\n\n2 tests, 0 benchmarks";
        let marks: [fn(usize) -> String; 5] = [
            |_| "> ".to_owned(),
            |_| "[board]".to_owned(),
            |line| format!("[{}.5s] ", line + 8),
            |line| format!("{:6}\t", line + 8),
            |line| format!("Dec 29 10:00:{:02} ", line + 8),
        ];
        for mark in marks {
            let marked = |text: &str| {
                let lines = text.lines().enumerate();
                String::from_iter(lines.map(|(at, line)| format!("{}{line}\n", mark(at))))
            };
            assert_eq!(results(&marked(printed), true), [Failed, Passed, Passed]);
            assert_eq!(
                Vec::from_iter(listed_tests(&marked(listing))),
                ["a", "m::b"]
            );
        }
    }

    #[test]
    fn how_tests_run_is_no_filter() {
        let args = "undo --test-threads 1 --skip slow --color=never --nocapture --ignored";
        let args: Vec<_> = args.split(' ').map(str::to_owned).collect();
        assert_eq!(filters(&args), ["undo", "--skip=slow", "--ignored"]);
    }

    #[test]
    fn another_format_leaves_only_the_exit_code() {
        let printed = "{ \"type\": \"suite\", \"event\": \"started\" }\n";
        assert_eq!(results(printed, true), [Passed; 3]);
        assert_eq!(results(printed, false), [Unknown; 3]);
    }
}
