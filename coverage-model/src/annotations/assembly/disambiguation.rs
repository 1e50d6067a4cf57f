//! Tells apart the events of one scope that would have the same name.

use std::collections::{BTreeMap, BTreeSet};

use super::drafts::UnresolvedEvent;

/// Among events of one name, the first of these adds nothing, so that a button or a field keeps its
/// id when it gains a second gesture.
const PLAIN_GESTURES: [&str; 2] = ["click", "change"];

/// Renames the events of one scope until all differ. Those that need a number are marked.
pub(super) fn tell_apart(drafts: &mut [UnresolvedEvent]) {
    rename(drafts, false);
    rename(drafts, true);
}

/// Renames either the direct events, which take no notice of the others, or the indirect ones.
fn rename(drafts: &mut [UnresolvedEvent], indirect: bool) {
    for alike in by_name(drafts, indirect) {
        let lists: Vec<_> = alike
            .iter()
            .map(|&at| &drafts[at].options.distinctions[..])
            .collect();
        let suffixes: Vec<_> = (0..lists.len()).map(|own| suffix(&lists, own)).collect();
        let is_claimed = alike.iter().any(|&at| keeps_name(&drafts[at], indirect));
        let plain = PLAIN_GESTURES.into_iter().find(|plain| {
            !is_claimed
                && lists
                    .iter()
                    .any(|list| list.iter().any(|word| word == plain))
        });
        for (at, suffix) in alike.into_iter().zip(suffixes) {
            let keeps_name = keeps_name(&drafts[at], indirect);
            let options = &mut drafts[at].options;
            if let Some(suffix) = suffix.filter(|suffix| Some(suffix.as_str()) != plain)
                && !keeps_name
            {
                options.name = format!("{}_{suffix}", options.name);
            }
        }
    }

    let mut taken: BTreeSet<_> = drafts
        .iter()
        .map(|draft| draft.options.name.clone())
        .collect();
    for mut alike in by_name(drafts, indirect) {
        alike.sort_by_key(|&at| !keeps_name(&drafts[at], indirect));
        for &at in &alike[1..] {
            let draft = &mut drafts[at];
            let mut numbered = (2_usize..).map(|number| format!("{}_{number}", draft.options.name));
            if let Some(free) = numbered.find(|name| taken.insert(name.clone())) {
                draft.numbered_from = Some(std::mem::replace(&mut draft.options.name, free));
            }
        }
    }
}

fn keeps_name(draft: &UnresolvedEvent, indirect: bool) -> bool {
    draft.options.named || draft.options.indirect != indirect
}

fn by_name(drafts: &[UnresolvedEvent], with_indirect: bool) -> Vec<Vec<usize>> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (at, draft) in drafts.iter().enumerate() {
        if with_indirect || !draft.options.indirect {
            by_name.entry(&draft.options.name).or_default().push(at);
        }
    }
    by_name
        .into_values()
        .filter(|alike| alike.len() > 1)
        .collect()
}

/// The best distinction that no other list has, or else all those that only together are unique.
fn suffix(lists: &[&[String]], own: usize) -> Option<String> {
    let others = || {
        lists
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != own)
            .map(|(_, list)| list)
    };
    if let Some(unique) = lists[own]
        .iter()
        .find(|word| others().all(|list| !list.contains(word)))
    {
        return Some(unique.clone());
    }
    let telling: Vec<_> = lists[own]
        .iter()
        .filter(|word| others().any(|list| !list.contains(word)))
        .collect();
    let is_unique = others().all(|list| telling.iter().any(|word| !list.contains(word)));
    is_unique.then(|| telling.into_iter().cloned().collect::<Vec<_>>().join("_"))
}
