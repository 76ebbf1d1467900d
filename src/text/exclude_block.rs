//! One project's block in git's `info/exclude`.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail};

use super::git_pattern;
use super::lines::{self, lines};

const BEGIN: &str = "# harness:begin stealth ";
const END: &str = "# harness:end";

// These two remarks say how we found the file, so that it is as it was once the last block goes.
const MADE_FILE: &str = "# harness made this file";
const ENDED_LINE: &str = "# harness ended the line above";

/// Why a path is hidden, which decides for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// We made it. It stays hidden while it exists, whoever else writes to it.
    Made,
    /// It was there, untracked. It shows again once our lines have left it.
    Found,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct ExcludeBlock {
    /// Each path starts with `/`, at the top of the work tree. That of a folder ends with one.
    pub hidden: BTreeMap<String, Origin>,
    users_lines: String,
}

impl Origin {
    /// It stands above each rule of ours, which is how that is told from the user's.
    fn comment(self) -> &'static str {
        match self {
            Self::Made => "# made by harness",
            Self::Found => "# edited by harness",
        }
    }

    fn of_comment(line: &str) -> Option<Self> {
        [Self::Made, Self::Found]
            .into_iter()
            .find(|origin| origin.comment() == line)
    }
}

impl ExcludeBlock {
    /// `anchor` is the project's folder from the top of the work tree, between slashes.
    pub(crate) fn find(text: &str, anchor: &str) -> Result<Option<Self>> {
        let Some(extent) = extent(text, anchor)? else {
            return Ok(None);
        };

        let mut block = Self::default();
        let mut announced = None;
        for line in text[extent].lines().skip(1) {
            if let Some(origin) = Origin::of_comment(line) {
                announced = Some(origin);
            } else if let Some(origin) = announced.take().filter(|_| line.starts_with('/')) {
                block.hidden.insert(git_pattern::unescaped(line), origin);
            } else if line.trim_end() != END {
                block.users_lines += &format!("{line}\n");
            }
        }

        Ok(Some(block))
    }

    /// `text` with this as the project's block, and the user's lines from it just below.
    /// A block that hides nothing is left out. `None` stands for no file.
    pub(crate) fn put(&self, text: Option<&str>, anchor: &str) -> Result<Option<String>> {
        let mut whole = text.map_or_else(|| format!("{MADE_FILE}\n"), str::to_owned);
        let ending = lines::ending(&whole);
        let block = lines::with_ending(&self.render(anchor), ending);

        if let Some(place) = extent(&whole, anchor)? {
            whole.replace_range(place, &block);
        } else if !block.is_empty() {
            if !whole.is_empty() && !lines::is_terminated(&whole) {
                whole += &format!("{ending}{ENDED_LINE}{ending}");
            }
            whole += &block;
        }

        if anchors(&whole).next().is_some() {
            return Ok(Some(whole));
        }
        Ok(without_remarks(&whole, ending))
    }

    fn render(&self, anchor: &str) -> String {
        if self.hidden.is_empty() {
            return self.users_lines.clone();
        }

        let mut text = format!("{BEGIN}{anchor}\n");
        for (path, origin) in &self.hidden {
            text += &format!(
                "{}\n{}\n",
                origin.comment(),
                git_pattern::for_ignoring(path)
            );
        }

        format!("{text}{END}\n{}", self.users_lines)
    }
}

/// The anchor of each project that has a block.
pub(crate) fn anchors(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(anchor_in)
}

/// `present` without the change of blocks from `before` to `after`. `None` if one of those
/// blocks has changed again; the other projects' blocks and the user's rules may have.
pub(crate) fn reverted(before: &str, after: &str, present: &str) -> Option<String> {
    let mut text = present.to_owned();

    for anchor in anchors(before).chain(anchors(after)) {
        let old = ExcludeBlock::find(before, anchor).ok()?;
        let new = ExcludeBlock::find(after, anchor).ok()?;
        let current = ExcludeBlock::find(&text, anchor).ok()?;
        if old == new || old == current {
            continue;
        } else if current != new {
            return None;
        }

        let restored = old.unwrap_or_default().put(Some(&text), anchor).ok()?;
        text = restored.unwrap_or_default();
    }

    Some(text)
}

fn without_remarks(text: &str, ending: &str) -> Option<String> {
    let made_file = format!("{MADE_FILE}{ending}");
    let ended_line = format!("{ending}{ENDED_LINE}{ending}");
    if text == made_file {
        return None;
    }

    let text = text.strip_prefix(&made_file).unwrap_or(text);
    let text = text.strip_suffix(&ended_line).unwrap_or(text);
    Some(text.replace(&ended_line, ending))
}

fn anchor_in(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix(BEGIN)
}

/// From the first marker to the end of the last one's line.
fn extent(text: &str, anchor: &str) -> Result<Option<Range<usize>>> {
    let mut rest = lines(text).skip_while(|line| anchor_in(line.text) != Some(anchor));
    let Some(first) = rest.next() else {
        return Ok(None);
    };

    let mut own = rest.take_while(|line| anchor_in(line.text).is_none());
    match own.find(|line| line.text.trim_end() == END) {
        Some(last) => Ok(Some(first.start..last.end)),
        None => bail!("`{BEGIN}{anchor}` has no end; put the line `{END}` below its rules"),
    }
}
