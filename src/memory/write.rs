//! Adding to a MEM.md in its own language and line endings, changing no other byte.

use anyhow::{Result, bail};
use jiff::civil::Date;

use super::{Draft, Memory, gates};
use crate::change::plan::Plan;
use crate::model::entry::{self, ESCAPED, FIELDS, Field, MemoryEntry};
use crate::model::layout;
use crate::model::words::Language;
use crate::text::edit::{self, Edit};
use crate::text::{frontmatter, lines};

/// Appends the entry and returns its id. `fallback` is the language of a file with no text.
pub(crate) fn add(
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
    draft: &Draft,
    today: Date,
    fallback: Language,
) -> Result<String> {
    let (path, language) = (&memory.persona.path, language_of(memory, fallback));
    if entry::ends_inside_example(&memory.text) {
        bail!(
            "{path}: it ends inside a code fence or a comment, where an entry would not count; close that"
        );
    }
    let id =
        entry::id_of(super::last_number(plan.tree(), &memory.persona.name, &memory.entries)? + 1);
    let old = draft
        .supersedes
        .as_deref()
        .map(|old| supersedable(memory, old))
        .transpose()?;
    let category =
        gates::built_in(&draft.category).map_or(draft.category.as_str(), |key| language.word(key));
    let values = [
        category,
        &draft.trigger,
        &draft.content,
        &draft.reason,
        &today.to_string(),
        &old.map(MemoryEntry::id).unwrap_or_default(),
    ];
    let bullets = FIELDS
        .iter()
        .zip(values)
        .filter(|(_, value)| !value.is_empty());
    let block = bullets.fold(format!("### {id}\n"), |block, ((field, ..), value)| {
        block + &bullet(*field, value, language)
    });
    let mut text = edit::apply(
        &memory.text,
        old.map(|old| mark(memory, old, &id, language))
            .into_iter()
            .collect(),
    );
    let ending = lines::ending(&text);
    let gap = match lines::lines(&text).last() {
        Some(last) if !lines::is_terminated(&text) => {
            if last.is_blank() {
                "\n"
            } else {
                "\n\n"
            }
        }
        Some(last) if !last.is_blank() => "\n",
        _ => "",
    };
    text += &lines::with_ending(&format!("{gap}{block}"), ending);
    if text.len() as u64 > layout::size_limit(path) {
        bail!(
            "{path}: this would take it over the limit of 16 MiB; move old entries to another file"
        );
    }
    plan.edit(path, |_| Ok(text))?;
    plan.write(
        &layout::last_entry_of(&memory.persona.name),
        format!("{id}\n"),
    )?;
    // Two branches that each add an entry must not conflict over our record too.
    plan.write(&layout::last_entry_of(".gitattributes"), "* merge=union\n")?;
    Ok(id)
}

/// Marks `old` as superseded by an entry that exists, or by none.
pub(crate) fn retire(
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
    old: &str,
    by: Option<&str>,
    fallback: Language,
) -> Result<()> {
    let old = supersedable(memory, old)?;
    let by = by.map(|id| supersedable(memory, id)).transpose()?;
    if by.is_some_and(|by| by.number == old.number) {
        bail!(
            "{}: an entry can't supersede itself; name another with `--by`",
            old.id()
        );
    }
    let change = mark(
        memory,
        old,
        &by.map_or("—".to_owned(), MemoryEntry::id),
        language_of(memory, fallback),
    );
    plan.edit(&memory.persona.path, |text| {
        Ok(edit::apply(text, vec![change]))
    })
}

/// The edit that parts two entries under one heading, and gives the second this number.
pub(crate) fn parting(text: &str, [first, second]: [&MemoryEntry; 2], number: u64) -> Edit {
    let language = second.language.unwrap_or_default();
    let lacking = |entry: &MemoryEntry| -> String {
        entry
            .borrowed()
            .map(|field| bullet(field, entry.get(field), language))
            .collect()
    };
    let between = format!(
        "{}\n### {}\n{}",
        lacking(first),
        entry::id_of(number),
        lacking(second)
    );
    Edit::new(
        second.span.start..second.span.start,
        lines::with_ending(&between, lines::ending(text)),
    )
}

fn supersedable<'m>(memory: &'m Memory<'_>, id: &str) -> Result<&'m MemoryEntry> {
    match memory.find(id)? {
        entry
            if memory
                .entries
                .iter()
                .filter(|it| it.number == entry.number)
                .count()
                > 1 =>
        {
            bail!(
                "{}: several entries are {}; give each its own number first, as `harness lint` describes",
                memory.persona.path,
                entry.id()
            )
        }
        entry if entry.is_superseded => bail!(
            "{}: {} is superseded already; name a current entry",
            memory.persona.path,
            entry.id()
        ),
        entry => Ok(entry),
    }
}

fn mark(memory: &Memory<'_>, old: &MemoryEntry, by: &str, language: Language) -> Edit {
    let gap = if lines::is_terminated(&memory.text[..old.span.end]) {
        ""
    } else {
        "\n"
    };
    let line = format!(
        "{gap}{}",
        bullet(Field::SupersededBy, by, old.language.unwrap_or(language))
    );
    Edit::new(
        old.span.end..old.span.end,
        lines::with_ending(&line, lines::ending(&memory.text)),
    )
}

/// Further lines are indented and escaped, so that none can pass for a heading or a field.
fn bullet(field: Field, value: &str, language: Language) -> String {
    let mut text = format!(
        "- **{}**{}",
        language.word(FIELDS[field as usize].1),
        language.word("colon")
    );
    for (number, line) in lines::lines(value.trim()).enumerate() {
        let words = line.text.trim_start_matches([' ', '\t']);
        if number > 0 && !line.is_blank() {
            text += &format!("  {}", &line.text[..line.text.len() - words.len()]);
            text.extend(words.starts_with(ESCAPED).then_some('\\'));
        }
        text += words.trim_end();
        text.push('\n');
    }
    text
}

fn language_of(memory: &Memory<'_>, fallback: Language) -> Language {
    let body = memory.text[frontmatter::body_start(&memory.text)..].trim();
    let of_headings = || {
        Language::of_text(
            &body
                .lines()
                .filter(|line| line.starts_with("##"))
                .collect::<String>(),
        )
    };
    match memory.entries.iter().rev().find_map(|entry| entry.language) {
        Some(language) => language,
        None if body.is_empty() => fallback,
        None if body.contains("\n##") => of_headings(),
        None => Language::of_text(body),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn any_value_reads_back_as_text(value in "x(### MEM-9|- \\*\\*Reason\\*\\*: |Date: |```|<!--|\\\\|[ \t\n\r]|中){0,10}") {
            let text = format!("### MEM-1\n{}{}", bullet(Field::Content, &value, Language::En), bullet(Field::Reason, "real", Language::En));
            let entries = entry::parse(&text);
            prop_assert_eq!((entries.len(), entries[0].get(Field::Reason)), (1, "real"));
            prop_assert!(entries[0].get(Field::Content).split_whitespace().eq(value.split_whitespace()));
            prop_assert!(!entry::ends_inside_example(&text));
        }
    }
}
