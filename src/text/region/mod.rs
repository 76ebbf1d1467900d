//! Owned regions: the only part of a shared file that we write.

mod appended;
mod authorship;
mod file_types;
mod markers;
mod meaning;
mod wrapped;

use std::collections::HashSet;

use self::authorship::Authorship;
use self::markers::{CommentStyle, Markers, NO_TITLE_NEEDED};
pub(crate) use self::markers::{Extent, MarkerDamage, split_off_added, without_markers};
pub(crate) use self::meaning::meaning_of;
use super::lines::{self, lines};

/// A named part of a file, between two marker lines, whose content we generate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    markers: Markers,
    authorship: Authorship,
}

impl Region {
    pub(crate) const fn markdown(name: &'static str) -> Self {
        Self::new(name, CommentStyle::Html)
    }

    /// For files whose comments start with `#`.
    pub(crate) const fn hashed(name: &'static str) -> Self {
        Self::new(name, CommentStyle::HASH)
    }

    const fn new(name: &'static str, style: CommentStyle) -> Self {
        Self {
            markers: Markers { name, style },
            authorship: Authorship::NONE,
        }
    }

    /// Names the fixed lines that any release writes here, in any language.
    pub(crate) const fn with_wording(mut self, wording: fn() -> String) -> Self {
        self.authorship.wording = wording;
        self
    }

    /// Names the form of the lines that we generate here.
    pub(crate) const fn with_rows(mut self, is_row: fn(&str) -> bool) -> Self {
        self.authorship.is_row = is_row;
        self
    }

    /// Names the lines of ours that only the lines around them tell from the user's.
    pub(crate) const fn with_lists(mut self, in_lists: fn(&[&str]) -> Vec<bool>) -> Self {
        self.authorship.in_lists = in_lists;
        self
    }

    pub(crate) fn name(self) -> &'static str {
        self.markers.name
    }

    pub(crate) fn is_markdown(self) -> bool {
        self.markers.style == CommentStyle::Html
    }

    /// The region for what packs append to the file at `path`, if its type has comments.
    pub(crate) fn of_pack(path: &str) -> Option<Self> {
        Some(Self::new("pack", file_types::comment_style(path)?))
    }

    /// Why `content` can't stand in the region, if it can't.
    pub(crate) fn objection_to(self, content: &str) -> Option<&'static str> {
        if lines(content).any(|line| markers::starts_with_marker(line.text.trim_start(), "")) {
            Some("it holds a `harness:` marker, which harness writes itself; remove that line")
        } else if self.find(content).is_err() {
            Some("it leaves a code fence or a marker open; close it")
        } else {
            None
        }
    }

    /// For a region whose content is any text, so that only its earlier versions tell which lines
    /// are ours: `text` with the region emptied, and the user's lines, which now stand below it.
    pub(crate) fn vacate(
        self,
        text: &str,
        versions: &[&str],
    ) -> Result<(String, Vec<String>), MarkerDamage> {
        let Some(Extent { outer, inner }) = self.find(text)? else {
            return Ok((text.to_owned(), Vec::new()));
        };

        let moved = versions
            .iter()
            .map(|ours| appended::added_lines(&text[inner.clone()], ours, self.markers.style))
            .min_by_key(Vec::len)
            .unwrap_or_default();

        let ending = lines::ending(&text[outer.start..]);
        let mut vacated = [&text[..inner.start], &text[inner.end..outer.end]].concat();
        if !moved.is_empty() && !lines::is_terminated(&vacated) {
            vacated += ending;
        }
        if !moved.is_empty() && self.is_markdown() {
            vacated += ending;
        }
        for line in &moved {
            vacated.extend([line, ending]);
        }

        Ok((vacated + &text[outer.end..], moved))
    }

    pub(crate) fn find(self, text: &str) -> Result<Option<Extent>, MarkerDamage> {
        self.markers.find(text)
    }

    /// Whether `text` has the region, and it says what `content` does. In Markdown that is the
    /// same links and words, however a formatter has laid them out.
    pub(crate) fn says_the_same(self, text: &str, content: &str) -> bool {
        let extent = self.find(text).ok().flatten();
        extent.is_some_and(|extent| self.is_same(&text[extent.inner], content))
    }

    fn is_same(self, inner: &str, content: &str) -> bool {
        if !self.is_markdown() {
            return inner == content;
        }

        // We write blank lines around the content, and nearly every region is as we wrote it.
        inner.trim_matches('\n') == content.trim_matches('\n') || meaning::is_same(inner, content)
    }

    /// The lines in the region that we would never have written. `content` is what we would
    /// write now.
    pub(crate) fn users_lines<'t>(
        self,
        text: &'t str,
        content: &str,
    ) -> Result<Vec<&'t str>, MarkerDamage> {
        let inner = self.find(text)?.map_or("", |extent| &text[extent.inner]);
        if self.is_same(inner, content) {
            return Ok(Vec::new());
        }
        Ok(self.authorship.users_lines(inner, content))
    }

    /// The other lines in the region, each in one piece however a formatter has wrapped it.
    pub(crate) fn our_lines(self, text: &str, content: &str) -> Result<Vec<String>, MarkerDamage> {
        let inner = self.find(text)?.map_or("", |extent| &text[extent.inner]);

        Ok(self.authorship.our_lines(inner, content))
    }

    /// `text` with the region holding `content`, and the user's lines from it just below.
    /// A new region goes at the end, and one that says the same already is left as it is.
    pub(crate) fn put(self, text: &str, content: &str) -> Result<String, MarkerDamage> {
        if !content.is_empty() && self.says_the_same(text, content) {
            return Ok(text.to_owned());
        }
        self.write(text, content)
    }

    /// Like [`Self::put`], but it also gives a region of an earlier release the blank lines that
    /// formatters want. Any other region that says the same stays as it is.
    pub(crate) fn renew(self, text: &str, content: &str) -> Result<String, MarkerDamage> {
        let inner = self.find(text)?.map_or("", |extent| &text[extent.inner]);
        let first = lines(inner).next();

        if first.is_some_and(|line| line.is_blank() || line.text == NO_TITLE_NEEDED) {
            self.put(text, content)
        } else {
            self.write(text, content)
        }
    }

    fn write(self, text: &str, content: &str) -> Result<String, MarkerDamage> {
        if let Some(Extent { outer, inner }) = self.find(text)? {
            let ending = lines::ending(&text[outer.start..]);
            let moved = self
                .authorship
                .users_lines(&text[inner.clone()], content)
                .concat();
            // A formatter may have indented the marker, as a part of the list above it.
            let end_marker = match self.markers.style {
                CommentStyle::Html => text[inner.end..outer.end].trim_start(),
                CommentStyle::Code(..) => &text[inner.end..outer.end],
            };
            let gap = if moved.is_empty() || lines::is_terminated(end_marker) {
                ""
            } else {
                ending
            };

            let content = lines::with_ending(&self.lay_out(content, &text[..outer.start]), ending);
            let before = &text[..inner.start];
            let after = &text[outer.end..];
            return Ok([before, &content, end_marker, gap, &moved, after].concat());
        }

        let ending = lines::ending(text);
        let block = lines::with_ending(&self.wrap_below(text, content), ending);
        // A missing final newline moves to the new end, so that `remove` can give it back.
        Ok(match text {
            "" => block,
            _ if lines::is_terminated(text) => [text, ending, &block].concat(),
            _ => [text, ending, ending, block.trim_end()].concat(),
        })
    }

    /// The exact inverse of adding the region with [`Self::put`]. The user's lines in it stay.
    pub(crate) fn remove(self, text: &str) -> Result<String, MarkerDamage> {
        let Some(Extent { outer, inner }) = self.find(text)? else {
            return Ok(text.to_owned());
        };
        let mut before = &text[..outer.start];
        let after = &text[outer.end..];

        let kept = self.authorship.users_lines(&text[inner], "").concat();
        if !kept.is_empty() {
            return Ok([before, &kept, after].concat());
        }

        // The blank line that `put` added goes too, unless it now parts two paragraphs.
        let ending = lines::ending(&text[outer.start..]);
        if let Some(rest) = before.strip_suffix(ending)
            && lines::is_terminated(rest)
            && (after.is_empty() || after.starts_with(ending))
        {
            before = rest;
        }
        if !lines::is_terminated(&text[outer]) {
            before = before.strip_suffix(ending).unwrap_or(before);
        }

        Ok([before, after].concat())
    }

    /// `text` with nothing between the markers, for comparing what stands around them.
    pub(crate) fn frame(self, text: &str) -> Result<String, MarkerDamage> {
        match self.find(text)? {
            Some(Extent { inner, .. }) => Ok([&text[..inner.start], &text[inner.end..]].concat()),
            None => self.put(text, ""),
        }
    }

    /// `text` without those lines of the region that stand in `spent`. It is for lines that we
    /// wrote, but that look like the user's.
    pub(crate) fn without_lines(self, text: &str, spent: &str) -> Result<String, MarkerDamage> {
        let Some(Extent { inner, .. }) = self.find(text)? else {
            return Ok(text.to_owned());
        };
        let spent: HashSet<&str> = spent.lines().collect();

        let content = &text[inner.clone()];
        let kept: String = lines(content)
            .filter(|line| !spent.contains(line.text))
            .map(|line| &content[line.start..line.end])
            .collect();
        Ok([&text[..inner.start], &kept, &text[inner.end..]].concat())
    }

    /// `content` between the two markers, as a file of its own.
    pub(crate) fn wrap(self, content: &str) -> String {
        self.wrap_below("", content)
    }

    fn wrap_below(self, above: &str, content: &str) -> String {
        format!(
            "{}\n{}{}\n",
            self.markers.begin(),
            self.lay_out(content, above),
            self.markers.end()
        )
    }

    /// What stands between the markers, as formatters and linters want it. `above` is the text
    /// before the region.
    fn lay_out(self, content: &str, above: &str) -> String {
        if !self.is_markdown() || content.is_empty() {
            return content.to_owned();
        }

        if above.trim().is_empty() && !content.starts_with("# ") {
            format!("{NO_TITLE_NEEDED}\n\n{content}\n")
        } else {
            format!("\n{content}\n")
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const REGION: Region = Region::markdown("skills").with_wording(|| "one\ntwo\n".into());

    #[test]
    fn a_line_of_the_users_moves_below_the_region() {
        let text = format!("{}after\n", REGION.wrap("one\nmine\n"));

        assert_eq!(
            REGION.put(&text, "two\n").unwrap(),
            format!("{}mine\nafter\n", REGION.wrap("two\n"))
        );
    }

    #[test]
    fn a_line_of_the_users_outlasts_the_region() {
        let text = format!("before\n\n{}", REGION.wrap_below("before", "one\nmine\n"));

        assert_eq!(REGION.remove(&text).unwrap(), "before\n\nmine\n");
    }

    #[test]
    fn markers_in_a_fence_are_text() {
        let example = format!("```\n{}```\n", REGION.wrap("example\n"));
        assert_eq!(REGION.find(&example), Ok(None));
        assert!(REGION.put(&example, "row\n").unwrap().starts_with(&example));
    }

    #[test]
    fn damage_is_refused_with_its_line() {
        let begin = REGION.markers.begin();
        let end = REGION.markers.end();

        for (text, line) in [
            (format!("a\n{begin}\n"), 2),
            (format!("{end}\n{begin}\n"), 1),
            (format!("{begin}\n{end}\n{begin}\n{end}\n"), 3),
            ("a\n\n```\nb\n".to_owned(), 3),
        ] {
            assert_eq!(REGION.put(&text, "").unwrap_err().line, line, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn adding_is_idempotent_and_removing_is_exact(text in "(a|中| |\n|\r\n){0,12}") {
            let added = REGION.put(&text, "one\n").unwrap();
            prop_assert_eq!(&REGION.put(&added, "one\n").unwrap(), &added);
            prop_assert_eq!(REGION.remove(&REGION.put(&added, "two\n").unwrap()).unwrap(), text);
        }
    }
}
