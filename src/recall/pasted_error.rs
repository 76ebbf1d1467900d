//! Knowing a program's error when a user pastes one. Its words seldom say that debugging is wanted.

use super::table;

const SIGNS: &str = include_str!("../../templates/recall/error-signs.txt");
/// What a pasted error asks for.
pub(super) const TASK: &str = include_str!("../../templates/recall/error-task.txt");

pub(super) fn is_in(task: &str) -> bool {
    table::lines(SIGNS).any(|(_, sign)| task.contains(sign)) || task.lines().any(is_stack_frame)
}

/// Such as `at render (List.jsx:14:22)`. People name places too, but inside a sentence.
fn is_stack_frame(line: &str) -> bool {
    let line = line.trim();
    let Some((place, number)) = line.trim_end_matches(')').rsplit_once(':') else {
        return false;
    };

    (line.starts_with("at ") || line.starts_with("at: "))
        && place.contains('.')
        && number.parse::<u32>().is_ok()
}
