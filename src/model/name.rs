//! Checking names before they become paths, and looking things up by name.

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use crate::text::prose;

/// The Agent Skills spec's limit, in characters.
pub(crate) const LONGEST: usize = 64;
/// Past this many bytes a name is not usable at all.
const LONGEST_USABLE: usize = 128;
const OURS: [&str; 5] = ["index", "index.md", "index.d", "refandtool", "node_modules"];

/// What two names are compared by: `envSetup`, `env_setup` and `env-setup` are one.
pub(crate) fn fold(name: &str) -> String {
    name.nfc()
        .filter(|each| !matches!(each, '-' | '_'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Why a name found in a file can't identify a skill.
pub(crate) fn unusable(name: &str) -> Option<&'static str> {
    if name.len() > LONGEST_USABLE {
        Some("it is longer than 128 bytes")
    } else if name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && !name.is_empty()
    {
        None
    } else if name.contains(['/', '\\']) {
        Some("it has a slash")
    } else if name.contains(char::is_whitespace) {
        Some("it has white space")
    } else if name.contains(char::is_control) {
        Some("it has a control character")
    } else if name.chars().all(|each| each == '.') {
        Some("it is only dots")
    } else {
        None
    }
}

/// Lower-case words joined by single hyphens. Scripts without case count as lower case.
pub(crate) fn is_kebab(name: &str) -> bool {
    let lower = |each: char| each.is_alphanumeric() && !each.is_uppercase();
    name.starts_with(char::is_alphabetic)
        && name
            .split('-')
            .all(|word| !word.is_empty() && word.chars().all(lower))
}

pub(crate) fn to_kebab(name: &str) -> String {
    let mut spaced = String::new();
    for character in name.nfc() {
        let after_lower = spaced.ends_with(|last: char| last.is_lowercase() || last.is_numeric());
        if character.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() {
            character
        } else {
            ' '
        });
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join("-")
}

/// Refuses a new name that isn't a safe folder name on every system. `what` is its role.
pub(crate) fn check_new(what: &str, name: &str) -> Result<()> {
    let lower = name.to_lowercase();
    let cause = if name.is_empty() {
        "it is empty"
    } else if name.chars().count() > LONGEST || name.len() > LONGEST_USABLE {
        "it is longer than 64 characters or 128 bytes"
    } else if OURS.contains(&lower.as_str()) || is_windows_device(&lower) {
        "it is reserved"
    } else if !name.starts_with(char::is_alphanumeric) {
        "it must start with a letter or a digit"
    } else if !name
        .chars()
        .all(|each| each.is_alphanumeric() || matches!(each, '-' | '_'))
    {
        "it may hold only letters, digits, `-` and `_`"
    } else {
        return Ok(());
    };
    let shown = prose::shorten(&prose::one_line(name), 12);
    bail!("`{shown}` can't be a {what} name: {cause}; choose one like `code-review`")
}

/// Why a skill or a persona is passed over: its path could start a line in an agent's context.
pub(crate) const HAS_CONTROL_CHARACTER: &str =
    "its folder's name has a line break or another control character; rename the folder";

fn is_windows_device(lower: &str) -> bool {
    let numbered = |stem| {
        lower
            .strip_prefix(stem)
            .is_some_and(|rest: &str| matches!(rest.as_bytes(), [b'1'..=b'9']))
    };
    matches!(lower, "con" | "prn" | "aux" | "nul") || numbered("com") || numbered("lpt")
}

/// A category is one or more folder names joined by `/`.
pub(crate) fn check_category(category: &str) -> Result<()> {
    category
        .split('/')
        .try_for_each(|part| check_new("category", part))
}

/// The one item called `wanted`: exactly, else by [`fold`].
pub(crate) fn look_up<'a, T>(
    what: &str,
    wanted: &str,
    items: impl IntoIterator<Item = &'a T>,
    name_of: impl Fn(&T) -> &str,
) -> Result<&'a T> {
    let items: Vec<&T> = items.into_iter().collect();
    if let Some(exact) = items.iter().find(|item| name_of(item) == wanted) {
        return Ok(exact);
    }
    let folded = fold(wanted);
    let alike: Vec<&T> = items
        .iter()
        .copied()
        .filter(|it| fold(name_of(it)) == folded)
        .collect();
    let names = |some: &[&'a T]| {
        some.iter()
            .map(|it| name_of(it).to_owned())
            .collect::<Vec<_>>()
    };
    match alike[..] {
        [only] => Ok(only),
        [] => {
            let known = names(&items);
            let guess = closest(wanted, known.iter().map(String::as_str))
                .map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
            bail!("there is no {what} `{wanted}`{guess}; `harness {what} list` shows them all")
        }
        _ => bail!(
            "`{wanted}` fits {}; spell one out exactly",
            names(&alike).join(" and ")
        ),
    }
}

/// The known word that `typed` is probably a slip for.
pub(crate) fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if typed.chars().count() > 7 { 2 } else { 1 };
    let typed = typed.to_lowercase();
    known
        .map(|word| (strsim::osa_distance(&typed, &word.to_lowercase()), word))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, word)| word)
}
