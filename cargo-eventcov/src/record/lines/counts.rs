//! How often each line ran, and LCOV, the format in which llvm-cov says so.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::ops::RangeInclusive;

/// The executable lines of each file, with how often they ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts(BTreeMap<String, BTreeMap<u32, u64>>);

impl Counts {
    /// Reads LCOV, by test name. `rename` gives each file's name, or leaves the file out. Fails
    /// with the number of a damaged line.
    pub(crate) fn from_lcov(
        text: &str,
        rename: impl Fn(&str) -> Option<String>,
    ) -> Result<BTreeMap<String, Self>, usize> {
        let mut tests = BTreeMap::<String, Self>::new();
        let (mut test, mut file, mut lines) = ("", None, Vec::new());
        for (number, record) in (1..).zip(text.lines()) {
            match record.split_once(':') {
                Some(("TN", name)) if file.is_none() => test = name,
                Some(("SF", path)) if file.is_none() => file = Some(path),
                Some(("DA", fields)) if file.is_some() => {
                    let (line, count) = fields.split_once(',').ok_or(number)?;
                    lines.push(
                        line.parse::<u32>()
                            .ok()
                            .zip(count.parse::<u64>().ok())
                            .ok_or(number)?,
                    );
                }
                Some(("TN" | "SF" | "DA", _)) => return Err(number),
                Some(_) => {}
                None if record == "end_of_record" => {
                    if let Some(name) = rename(file.take().ok_or(number)?) {
                        tests
                            .entry(test.to_owned())
                            .or_default()
                            .add_lines(name, lines.iter().copied());
                    }
                    lines.clear();
                }
                None if record.is_empty() => {}
                None => return Err(number),
            }
        }
        if file.is_some() {
            Err(text.lines().count())
        } else {
            Ok(tests)
        }
    }

    pub(super) fn to_lcov(&self, test: &str) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            let _ = writeln!(text, "TN:{test}\nSF:{file}");
            for (line, count) in lines {
                let _ = writeln!(text, "DA:{line},{count}");
            }
            text += "end_of_record\n";
        }
        text
    }

    pub(crate) fn add(&mut self, other: Self) {
        for (file, lines) in other.0 {
            self.add_lines(file, lines);
        }
    }

    fn add_lines(&mut self, file: String, lines: impl IntoIterator<Item = (u32, u64)>) {
        let known = self.0.entry(file).or_default();
        for (line, count) in lines {
            let total = known.entry(line).or_default();
            *total = total.saturating_add(count);
        }
    }

    /// Takes away the executions of `other`.
    pub(crate) fn subtract(&mut self, other: &Self) {
        for (file, line, count) in other.lines() {
            if let Some(total) = self.0.get_mut(file).and_then(|lines| lines.get_mut(&line)) {
                *total = total.saturating_sub(count);
            }
        }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub(super) fn keep_files(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|file, _| keep(file));
    }

    pub(super) fn forget_lines_not_run(&mut self) {
        self.0
            .values_mut()
            .for_each(|lines| lines.retain(|_, count| *count > 0));
        self.0.retain(|_, lines| !lines.is_empty());
    }

    /// Every executable line: its file, its number and its count.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, u32, u64)> {
        (self.0.iter()).flat_map(|(file, lines)| {
            lines
                .iter()
                .map(move |(&line, &count)| (file.as_str(), line, count))
        })
    }

    pub(crate) fn lines_run(&self) -> impl Iterator<Item = (&str, u32)> {
        self.lines()
            .filter(|(_, _, count)| *count > 0)
            .map(|(file, line, _)| (file, line))
    }

    /// The counts of the executable lines in a range.
    pub(crate) fn within(
        &self,
        file: &str,
        range: RangeInclusive<u32>,
    ) -> impl Iterator<Item = u64> {
        let lines = self
            .0
            .get(file)
            .filter(|_| !range.is_empty())
            .map(|lines| lines.range(range));
        lines.into_iter().flatten().map(|(_, &count)| count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<BTreeMap<String, Counts>, usize> {
        Counts::from_lcov(text, |file| file.strip_prefix("/w/").map(str::to_owned))
    }

    #[test]
    fn records_of_one_file_add_up_and_foreign_files_are_left_out() {
        let text = "SF:/w/a.rs\nFN:1,f\nDA:1,2\nDA:2,0\nLF:2\nend_of_record\n\
                    SF:/std/b.rs\nDA:9,1\nend_of_record\nSF:/w/a.rs\nDA:1,3\nend_of_record\n";
        assert_eq!(
            read(text).unwrap()[""].to_lcov("t"),
            "TN:t\nSF:a.rs\nDA:1,5\nDA:2,0\nend_of_record\n"
        );
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        assert_eq!(read("SF:/w/a.rs\nDA:1\nend_of_record"), Err(2));
        assert_eq!(read("SF:/w/a.rs\nDA:1,1"), Err(2));
        assert_eq!(read("DA:1,1"), Err(1));
    }
}
