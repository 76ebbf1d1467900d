//! What developers' shorthand stands for: they type `k8s` or `deck`, and skills say more.

use std::collections::HashMap;

use super::table;
use crate::text::script;

pub(super) const BUILT_IN: &str = include_str!("../../templates/recall/shorthand.txt");
/// In words.
pub(super) const LONGEST_TERM: usize = 4;

/// The meanings of the terms in `task`, each once, in the order of the task.
pub(super) fn implied_by<'t>(task: &str, own_terms: &'t str) -> Vec<&'t str> {
    let mut meanings: HashMap<String, Vec<&str>> = HashMap::new();
    for (term, meaning) in table::entries(BUILT_IN).chain(table::entries(own_terms)) {
        if !term.contains(script::is_han) {
            let key = words(term).join(" ");
            meanings.entry(key).or_default().push(meaning);
        }
    }

    let words = words(task);
    let mut implied = Vec::new();
    for start in 0..words.len() {
        for end in start + 1..=words.len().min(start + LONGEST_TERM) {
            let typed = words[start..end].join(" ");
            let singular = typed.strip_suffix('s').unwrap_or(&typed);
            let found = meanings.get(&typed).or(meanings.get(singular));

            for &meaning in found.into_iter().flatten() {
                if !implied.contains(&meaning) {
                    implied.push(meaning);
                }
            }
        }
    }

    implied
}

/// In lower case, and without apostrophes, which people leave out. `c++` and `c#` stay whole.
pub(super) fn words(text: &str) -> Vec<String> {
    let is_in_word = |letter: char| {
        (letter.is_alphanumeric() && !script::is_han(letter)) || matches!(letter, '+' | '#')
    };

    text.to_lowercase()
        .replace(['\'', '’'], "")
        .split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
