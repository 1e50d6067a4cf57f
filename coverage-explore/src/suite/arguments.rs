//! Takes the arguments that cargo gives to every test target alike, as libtest does.

use libtest_mimic::{Arguments, Trial};

const WITH_A_VALUE: [&str; 6] = [
    "-Z",
    "--color",
    "--format",
    "--logfile",
    "--skip",
    "--test-threads",
];

/// libtest-mimic takes only one filter, so the trials that several leave out are removed here.
pub(super) fn parse(mut words: impl Iterator<Item = String>, trials: &mut Vec<Trial>) -> Arguments {
    let (mut flags, mut filters) = (Vec::from_iter(words.next()), Vec::new());
    while let Some(word) = words.next() {
        match &*word {
            "--no-capture" => flags.push("--nocapture".to_owned()),
            flag if WITH_A_VALUE.contains(&flag) => {
                flags.extend([word].into_iter().chain(words.next()))
            }
            flag if flag.starts_with('-') => flags.push(word),
            _ => filters.push(word),
        }
    }
    let mut arguments = Arguments::from_iter(flags);
    if filters.len() > 1 {
        let matches = |name: &str, filter: &String| match arguments.exact {
            true => name == filter,
            false => name.contains(filter),
        };
        trials.retain(|trial| filters.iter().any(|it| matches(trial.name(), it)));
    } else {
        arguments.filter = filters.pop();
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_of_several_filters_selects_a_test() {
        let selected = |line: &str| {
            let mut trials =
                Vec::from(["a::1", "a::2", "b", "c"].map(|it| Trial::test(it, || Ok(()))));
            let arguments = parse(line.split(' ').map(str::to_owned), &mut trials);
            trials.retain(|it| !arguments.is_filtered_out(it));
            Vec::from_iter(trials.iter().map(Trial::name)).join(" ")
        };
        assert_eq!(selected("explore a b --no-capture"), "a::1 a::2 b");
        assert_eq!(selected("explore a --skip 2 c --test-threads 1"), "a::1 c");
        assert_eq!(selected("explore --exact a b"), "b");
        assert_eq!(selected("explore --skip=a::1 a"), "a::2");
    }
}
