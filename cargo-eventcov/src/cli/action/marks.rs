//! Moves marks from the lines of the trial merge, which was tested, to those of the pull request's
//! head, on which GitHub shows them.

use similar::{DiffTag, TextDiff};

use super::checkout;
use crate::support::terminal;

/// `commands` are those of the format `github`.
pub(super) fn on_lines_of(head: &str, commands: &str) -> String {
    if commands.contains(" file=")
        && let Err(error) = checkout::fetch(head)
    {
        let cause = error.cause;
        terminal::warning(format!("the marks have the trial merge's lines: {cause}"));
    }
    let each = commands.split_inclusive('\n');
    each.map(|command| moved(head, command).unwrap_or_else(|| command.to_owned()))
        .collect()
}

fn moved(head: &str, command: &str) -> Option<String> {
    let (level, properties) = command.split_once(' ')?;
    let (file, rest) = properties.strip_prefix("file=")?.split_once(",line=")?;
    let (line, rest) = rest.split_once(',')?;
    let path = (file.replace("%2C", ",").replace("%3A", ":")).replace("%25", "%");
    let [tested, own] = ["HEAD", head].map(|commit| checkout::text_in(commit, &path).ok());
    let line = counterpart(&tested?, &own?, line.parse().ok()?)?;
    Some(format!("{level} file={file},line={line},{rest}"))
}

/// The number in `to` of a line of `from`, or of the place where `to` lacks it.
fn counterpart(from: &str, to: &str, line: usize) -> Option<usize> {
    let index = line.checked_sub(1)?;
    let diff = TextDiff::from_lines(from, to);
    let mut stretches = diff.ops().iter().map(|op| op.as_tag_tuple());
    let (tag, old, new) = stretches.find(|(_, old, _)| old.contains(&index))?;
    let offset = match tag {
        DiffTag::Equal => index - old.start,
        _ => 0,
    };
    Some((new.start + offset + 1).min(to.lines().count().max(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_only_the_base_has_is_marked_beside_its_place() {
        let moved = |line| counterpart("new\na\nb\nnew\nnew\n", "a\nb\n", line);
        assert_eq!([1, 2, 3, 5].map(moved), [1, 1, 2, 2].map(Some));
        assert_eq!([0, 6].map(moved), [None; 2]);
    }
}
