//! Merging lists that never conflict: what either side added stays, and what either removed goes.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::chunks::Versions;

/// An item, and how many equal ones come before it in its list.
type Occurrence<T> = (T, usize);

/// Each side keeps its order. Where both added at one place, `ours_first` is asked about the next
/// item of each.
pub(crate) fn weave<T: Copy + Eq + Hash>(
    lists: &Versions<Vec<T>>,
    ours_first: impl Fn(T, T) -> bool,
) -> Vec<T> {
    let lists = lists.map(|list| occurrences(list));
    let places: Versions<HashMap<Occurrence<T>, usize>> =
        lists.map(|list| list.iter().copied().zip(0..).collect());

    let is_shared = |item| places.ours.contains_key(&item) && places.theirs.contains_key(&item);
    let is_kept = |item: &Occurrence<T>| is_shared(*item) || !places.base.contains_key(item);
    let mut ours = lists.ours.iter().copied().filter(is_kept).peekable();
    let mut theirs = lists.theirs.iter().copied().filter(is_kept).peekable();

    let mut taken = HashSet::new();
    let mut woven = Vec::new();
    loop {
        while ours.next_if(|item| taken.contains(item)).is_some() {}
        while theirs.next_if(|item| taken.contains(item)).is_some() {}

        let next = match (ours.peek().copied(), theirs.peek().copied()) {
            (None, None) => return woven,
            (Some(only), None) | (None, Some(only)) => only,
            (Some(our), Some(their)) => {
                let takes_ours = match (is_shared(our), is_shared(their)) {
                    (false, false) => ours_first(our.0, their.0),
                    (false, true) => true,
                    (true, false) => false,
                    // The side that changed their order decides.
                    (true, true) => places.base.get(&our) >= places.base.get(&their),
                };
                if takes_ours { our } else { their }
            }
        };

        taken.insert(next);
        woven.push(next.0);
    }
}

fn occurrences<T: Copy + Eq + Hash>(list: &[T]) -> Vec<Occurrence<T>> {
    let mut counts: HashMap<T, usize> = HashMap::new();
    let mut numbered = Vec::new();

    for &item in list {
        let count = counts.entry(item).or_default();
        numbered.push((item, *count));
        *count += 1;
    }
    numbered
}

#[cfg(test)]
mod tests {
    use super::*;

    fn woven(base: &str, ours: &str, theirs: &str) -> String {
        let lists = Versions { base, ours, theirs }.map(|text| text.chars().collect());
        weave(&lists, |our, their| our < their)
            .into_iter()
            .collect()
    }

    #[test]
    fn additions_at_one_place_are_sorted_together() {
        assert_eq!(woven("az", "abdz", "acez"), "abcdez");
    }

    #[test]
    fn what_either_side_removed_goes() {
        assert_eq!(woven("abc", "bc", "abx"), "bx");
    }

    #[test]
    fn the_side_that_reordered_decides() {
        assert_eq!(woven("abc", "abc", "cab"), "cab");
        assert_eq!(woven("abc", "cab", "abc"), "cab");
    }
}
