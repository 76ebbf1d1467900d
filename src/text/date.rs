//! Dates as people type them.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex_lite::{Captures, Regex};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The spellings of a date. `first` and `second` are a day and a month in either order.
const SPELLINGS: [&str; 6] = [
    r"\b(?<year>\d{4})\s*[-/._年 ]\s*(?<month>\d{1,2})\s*[-/._月 ]\s*(?<day>\d{1,2})(?:\D|$)",
    r"\b(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?:\D|$)",
    r"\b(?<first>\d{1,2})(?<separator>[-/. ]) ?(?<second>\d{1,2})[-/. ] ?(?<year>\d{4})(?:\D|$)",
    r"\b(?<day>\d{1,2})(?:st|nd|rd|th)?(?: of)?\W{0,2}(?<name>[a-z]{3,9})\W{0,3}(?<year>\d{4})\b",
    r"\b(?<name>[a-z]{3,9})\W{0,2}(?<day>\d{1,2})(?:st|nd|rd|th)?\W{1,3}(?<year>\d{4})\b",
    r"\b(?<year>\d{4})\W{1,2}(?<name>[a-z]{3,9})\W{1,2}(?<day>\d{1,2})(?:\D|$)",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    SPELLINGS
        .iter()
        .map(|spelling| Regex::new(spelling).expect("a valid pattern"))
        .collect()
});

/// The first date in `text`, whatever words stand around it. A day and a month in figures are
/// read only where they can't be confused.
pub(crate) fn parse(text: &str) -> Option<Date> {
    // We write this form ourselves, so most dates need no pattern.
    if text.len() == "2030-01-31".len()
        && let Ok(date) = text.parse()
    {
        return Some(date);
    }

    let text = text.to_lowercase().replace(['－', '–', '‑'], "-");
    let earliest = PATTERNS
        .iter()
        .filter_map(|pattern| pattern.captures_iter(&text).find(has_no_unknown_month))
        .min_by_key(|parts| parts.get(0).map(|whole| whole.start()))?;

    date_of(&earliest)
}

/// The patterns take any word for the name of a month.
fn has_no_unknown_month(parts: &Captures<'_>) -> bool {
    parts
        .name("name")
        .is_none_or(|name| month_named(name.as_str()).is_some())
}

fn date_of(parts: &Captures<'_>) -> Option<Date> {
    let year = parts["year"].parse().ok()?;

    if let Some(separator) = parts.name("separator") {
        let first = number(parts, "first")?;
        let second = number(parts, "second")?;
        return in_either_order(year, first, separator.as_str(), second);
    }

    let month = match parts.name("name") {
        Some(name) => month_named(name.as_str())?,
        None => number(parts, "month")?,
    };
    Date::new(year, month, number(parts, "day")?).ok()
}

fn number(parts: &Captures<'_>, group: &str) -> Option<i8> {
    parts.name(group)?.as_str().parse().ok()
}

/// `None` if either number could be the month. A date with dots always has the day first.
fn in_either_order(year: i16, first: i8, separator: &str, second: i8) -> Option<Date> {
    if second > 12 {
        Date::new(year, first, second).ok()
    } else if first > 12 || first == second || separator == "." {
        Date::new(year, second, first).ok()
    } else {
        None
    }
}

/// `sep`, `sept` and `september` are all the ninth.
fn month_named(word: &str) -> Option<i8> {
    (1..)
        .zip(MONTHS)
        .find_map(|(number, name)| name.starts_with(word).then_some(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Date = jiff::civil::date(2026, 8, 3);

    #[test]
    fn many_spellings_are_read() {
        for text in [
            "2026-08-03",
            "2026/8/3 14:00",
            "2026-08-03T14:00:00Z",
            "2026年8月3日",
            "2026 年 8 月 3 日",
            "20260803",
            "3 Aug 2026",
            "3-Aug-2026",
            "3rd of August, 2026",
            "August 3rd, 2026",
            "Aug. 3, 2026",
            "2026 Aug 3",
            "03.08.2026",
            "3. 8. 2026",
            "**2026-08-03**",
        ] {
            assert_eq!(parse(text), Some(DAY), "{text}");
        }
    }

    #[test]
    fn words_around_a_date_change_nothing() {
        for text in [
            "2026-08-03 (decided with marketing)",
            "2026-08-03, may change in 2027",
            "3 Aug 2026, after the January release",
            "Monday, 3 August 2026",
            "sprint 12, 2026-08-03",
            "2026-08-03, confirmed 2026-09-01",
            "于2026年8月3日确认",
        ] {
            assert_eq!(parse(text), Some(DAY), "{text}");
        }
    }

    #[test]
    fn a_doubtful_date_is_never_guessed() {
        for text in [
            "03/08/2026",
            "03/08/2026, e.g. today.",
            "yesterday",
            "2026-13-01",
            "3 marks 2026",
            "",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
