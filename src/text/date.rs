//! Dates as people type them.

use jiff::civil::Date;

/// Day and month in figures are read only where they can't be confused.
pub(crate) fn parse(text: &str) -> Option<Date> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let text = text.to_lowercase();
    let month = MONTHS.iter().position(|month| text.contains(month)).map(|index| index as i32 + 1);
    let numbers: Vec<i32> = text
        .split(|each: char| !each.is_ascii_digit())
        .filter_map(|it| it.parse().ok())
        .take(3)
        .collect();
    let (year, month, day) = match (month, &numbers[..]) {
        (Some(month), &[day, year @ 1000..=9999, ..] | &[year @ 1000..=9999, day, ..]) => {
            (year, month, day)
        }
        (_, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (_, &[packed @ 10_000_000..=99_999_999, ..]) => {
            (packed / 10_000, packed / 100 % 100, packed % 100)
        }
        (_, &[day, month, year @ 1000..=9999])
            if day > 12 || day == month || text.contains('.') =>
        {
            (year, month, day)
        }
        (_, &[month, day @ 13..=31, year @ 1000..=9999]) => (year, month, day),
        _ => return None,
    };
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}
