//! Taking our hooks out, from the file as we left it or as Hermes has saved it since.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::entries::{self, COMMAND, HOOKS, MARK, WAS_MARK, our_command};
use crate::text::edit::{self, Edit};
use crate::text::lines::{self, Line};
use crate::text::yaml::splice::line_at;
use crate::text::yaml::{Member, YamlNode};

/// How the keys above our entries are told from the user's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marks {
    /// A key without one is the user's.
    Intact,
    /// Hermes has dropped all comments, so a key that holds only our entries goes with them.
    Lost,
}

/// A member, and the collection that holds it.
#[derive(Clone, Copy)]
struct Place<'o> {
    collection: &'o YamlNode,
    member: &'o Member,
}

pub(crate) fn remove_hooks(config: &str) -> Result<String> {
    let mut config = config.to_owned();
    let mut marks = None;

    while let Some(root) = entries::outline(&config)? {
        let found = our_entries(&root);
        let Some(path) = found.first() else {
            return Ok(without_marks(&config, &root));
        };

        let marks = *marks.get_or_insert_with(|| Marks::of(&config, &found));
        let edited = edit::apply(&config, removal(&config, path, marks));
        ensure!(
            edited.len() < config.len() && entries::outline(&edited).is_ok(),
            "our hooks can't be taken out without harming the rest; \
             remove each entry with `{COMMAND}` yourself"
        );
        config = edited;
    }

    Ok(config)
}

impl Marks {
    fn of(config: &str, found: &[[Place<'_>; 3]]) -> Self {
        // We mark no entry that we put between brackets.
        let are_intact = found.iter().all(|[entry, ..]| {
            entry.collection.is_flow || is_marked(line_at(config, entry.member.span.start))
        });

        if are_intact { Self::Intact } else { Self::Lost }
    }
}

/// Each entry of ours, under any event, with that event and `hooks` above it.
fn our_entries(root: &YamlNode) -> Vec<[Place<'_>; 3]> {
    let Some(member) = root.member(HOOKS) else {
        return Vec::new();
    };
    let hooks = Place {
        collection: root,
        member,
    };

    let mut found = Vec::new();
    for event in hooks.below() {
        let ours = event
            .below()
            .filter(|entry| our_command(&entry.member.value).is_some());
        found.extend(ours.map(|entry| [entry, event, hooks]));
    }
    found
}

impl<'o> Place<'o> {
    fn below(self) -> impl Iterator<Item = Self> {
        let collection = &*self.member.value;

        collection
            .members
            .iter()
            .map(move |member| Self { collection, member })
    }
}

/// Removes an entry, and the keys of ours that hold nothing else.
fn removal(config: &str, [entry, keys @ ..]: &[Place<'_>; 3], marks: Marks) -> Vec<Edit> {
    let mut removed = entry;
    let mut edits = Vec::new();

    for key in keys {
        // What an alias refers to stands elsewhere, and may be in use there.
        let is_alias = key.member.value.span.start < key.member.span.start;
        if removed.collection.members.len() > 1 || is_alias {
            break;
        }

        let line = line_at(config, key.member.span.start);
        if let Some(mark) = was_mark(line) {
            edits.push(Edit::new(mark, ""));
            break;
        }

        let is_ours = if removed.collection.is_flow {
            key.collection.is_flow
        } else {
            marks == Marks::Lost || is_marked(line)
        };
        if !is_ours || config[line.span()].contains('&') {
            break;
        }
        removed = key;
    }

    edits.push(if removed.collection.is_flow {
        remove_from_flow(config, removed.member.span.clone())
    } else {
        remove_from_block(config, removed.member)
    });
    edits
}

/// One comma goes with the member.
fn remove_from_flow(config: &str, span: Range<usize>) -> Edit {
    if let Some(rest) = config[span.end..].trim_start().strip_prefix(',') {
        let end = config.len() - rest.trim_start_matches(' ').len();
        return Edit::new(span.start..end, "");
    }

    let before = config[..span.start].trim_end_matches(' ').strip_suffix(',');
    Edit::new(before.map_or(span.start, str::len)..span.end, "")
}

/// The user's comments on the member's lines stay, on lines of their own.
fn remove_from_block(config: &str, member: &Member) -> Edit {
    let mut start = member.span.start;
    if member.key.is_none() {
        start = config[..start].rfind('-').unwrap_or(start);
    }
    let end = config[..member.span.end].trim_end().len();

    let start = line_at(config, start).start;
    let end = line_at(config, config.floor_char_boundary(end - 1)).end;
    let removed = &config[start..end];

    let comments = lines::lines(removed).filter_map(users_comment);
    let kept: String = comments
        .map(|comment| comment + lines::ending(config))
        .collect();

    // A text without a final line ending stays without one.
    let before = &config[..start];
    let start = if lines::is_terminated(removed) || !kept.is_empty() {
        start
    } else {
        before
            .strip_suffix(lines::ending(config))
            .unwrap_or(before)
            .len()
    };
    Edit::new(start..end, kept)
}

fn users_comment(line: Line<'_>) -> Option<String> {
    let content = line.text.trim_start();
    let indent = &line.text[..line.text.len() - content.len()];

    let start = if content.starts_with('#') {
        0
    } else {
        content.find(" #")? + 1
    };
    let comment = content[start..].trim_end();

    (comment != MARK.trim_start()).then(|| format!("{indent}{comment}"))
}

/// A key of ours stays, without our mark, if the user has put something under it.
fn without_marks(config: &str, root: &YamlNode) -> String {
    let Some(hooks) = root.member(HOOKS) else {
        return config.to_owned();
    };

    let keys = std::iter::once(hooks).chain(&hooks.value.members);
    let marks = keys.filter_map(|key| whole_mark(line_at(config, key.span.start)));

    edit::apply(config, marks.map(|mark| Edit::new(mark, "")).collect())
}

/// Our mark on the line, with the empty value that it may stand for.
fn whole_mark(line: Line<'_>) -> Option<Range<usize>> {
    let end = line.span().end;

    if let Some(mark) = was_mark(line) {
        let rest = &line.text[mark.end - line.start..];
        let value = rest
            .split_once(" #")
            .map_or(rest, |(value, _)| value.trim_end());
        return Some(mark.start..mark.end + value.len());
    }

    let unmarked = line.text.strip_suffix(MARK.trim_start())?.trim_end();
    Some(line.start + unmarked.len()..end)
}

/// A formatter may have changed the spaces before it.
fn was_mark(line: Line<'_>) -> Option<Range<usize>> {
    let (key, rest) = line.text.split_once(WAS_MARK.trim_start())?;

    Some(line.start + key.trim_end().len()..line.span().end - rest.len())
}

fn is_marked(line: Line<'_>) -> bool {
    line.text.trim_end().ends_with(MARK.trim_start())
}
