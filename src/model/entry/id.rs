//! The ids of memory entries, such as `MEM-007`.

use std::ops::Range;

const PREFIX: &str = "MEM";
const SEPARATORS: [char; 5] = ['-', '_', ' ', '－', '–'];
const MOST_DIGITS: usize = 15;

/// An id that was found in a text.
pub(super) struct FoundId {
    pub number: u64,
    /// Where its digits stand.
    pub digits: Range<usize>,
}

pub(crate) fn id_of(number: u64) -> String {
    format!("{PREFIX}-{number:03}")
}

/// The number of an id as a user types it: `MEM-007` or plain `7`.
pub(crate) fn number_of(id: &str) -> Option<u64> {
    id.parse().ok().or_else(|| numbers_in(id).first().copied())
}

/// The numbers in `MEM-001, mem-7`.
pub(crate) fn numbers_in(text: &str) -> Vec<u64> {
    ids_in(text).map(|(number, _)| number).collect()
}

/// The number of each id in `text`, and where its digits stand.
pub(crate) fn ids_in(text: &str) -> impl Iterator<Item = (u64, Range<usize>)> {
    text.match_indices(['M', 'm']).filter_map(|(start, _)| {
        let FoundId { number, digits } = leading_id(&text[start..])?;
        Some((number, start + digits.start..start + digits.end))
    })
}

/// The id that `text` starts with.
pub(super) fn leading_id(text: &str) -> Option<FoundId> {
    let (prefix, rest) = text.split_at_checked(PREFIX.len())?;
    if !prefix.eq_ignore_ascii_case(PREFIX) {
        return None;
    }

    let rest = rest.trim_start_matches(SEPARATORS);
    let length = rest.bytes().take_while(u8::is_ascii_digit).count();
    if length > MOST_DIGITS {
        return None;
    }

    let start = text.len() - rest.len();
    Some(FoundId {
        number: rest[..length].parse().ok()?,
        digits: start..start + length,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_found_in_any_case_and_with_any_separator() {
        assert_eq!(
            numbers_in("MEM-001, mem_7 and Mem 12, not memo"),
            [1, 7, 12]
        );
    }

    #[test]
    fn a_user_may_type_the_number_alone() {
        assert_eq!(number_of("7"), Some(7));
    }

    #[test]
    fn a_number_of_sixteen_digits_is_no_id() {
        assert_eq!(number_of("MEM-1234567890123456"), None);
    }
}
