//! Putting the software terms of a Chinese task into English, which most skills are written in.

use std::collections::HashMap;

use super::table;
use crate::text::script;

pub(super) const BUILT_IN: &str = include_str!("../../templates/recall/terms.txt");
const TRADITIONAL: &str = include_str!("../../templates/recall/traditional.txt");
/// In characters.
pub(super) const LONGEST_TERM: usize = 16;

/// The task with English for each term, the longest first. `None` if it has no term.
pub(super) fn translate(task: &str, own_terms: &str) -> Option<String> {
    if !task.contains(script::is_han) {
        return None;
    }

    let simplified_forms = simplified_forms();
    let own_terms = simplify(own_terms, &simplified_forms);
    let meanings: HashMap<&str, &str> = table::entries(BUILT_IN)
        .chain(table::entries(&own_terms))
        .collect();

    let simplified = simplify(task, &simplified_forms);
    let mut rest = simplified.as_str();
    let mut translated = String::new();
    while let Some(first) = rest.chars().next() {
        if let Some(term) = longest_term(rest, &meanings) {
            translated.extend([" ", meanings[term], " "]);
            rest = &rest[term.len()..];
        } else {
            translated.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }

    (translated != task).then_some(translated)
}

/// The longest term that `text` starts with.
fn longest_term<'t>(text: &'t str, meanings: &HashMap<&str, &str>) -> Option<&'t str> {
    text.char_indices()
        .take(LONGEST_TERM)
        .map(|(offset, last)| &text[..offset + last.len_utf8()])
        .filter(|start| start.contains(script::is_han) && meanings.contains_key(start))
        .last()
}

fn simplified_forms() -> HashMap<char, char> {
    table::lines(TRADITIONAL)
        .flat_map(|(_, line)| line.split_whitespace())
        .filter_map(|pair| Some((pair.chars().next()?, pair.chars().last()?)))
        .collect()
}

fn simplify(text: &str, forms: &HashMap<char, char>) -> String {
    text.chars()
        .map(|letter| forms.get(&letter).copied().unwrap_or(letter))
        .collect()
}
