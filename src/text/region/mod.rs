//! Owned regions: the only part of a shared file that we write.

mod authorship;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use self::authorship::Authorship;
use super::lines::{self, Fences, Line, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Comment {
    Html,
    Hash,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    name: &'static str,
    comment: Comment,
    authorship: Authorship,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// Both marker lines included.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
}

/// Markers that don't say which text is ours. We refuse to guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Damage {
    pub span: Range<usize>,
    pub line: usize,
    pub message: String,
}

impl Region {
    pub(crate) const fn markdown(name: &'static str) -> Self {
        Self {
            name,
            comment: Comment::Html,
            authorship: Authorship::NONE,
        }
    }

    /// For files whose comments start with `#`.
    pub(crate) const fn hashed(name: &'static str) -> Self {
        Self {
            name,
            comment: Comment::Hash,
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

    pub(crate) fn find(self, text: &str) -> Result<Option<Extent>, Damage> {
        let damage = |line: Line<'_>, message: String| Damage {
            span: line.span(),
            line: lines::line_at(text, line.start).0,
            message,
        };
        let (begin, end) = (self.marker("begin"), self.marker("end"));
        let (mut fences, mut fence_line) = (Fences::default(), None);
        let (mut open, mut found): (Option<Line<'_>>, _) = (None, None);
        for line in lines(text) {
            if open.is_none() && self.comment == Comment::Html {
                fence_line = if fences.is_open() {
                    fence_line
                } else {
                    Some(line)
                };
                if fences.covers(line.text) {
                    continue;
                }
            }
            match (self.edge(line.text), open) {
                (Some("begin"), None) if found.is_none() => open = Some(line),
                (Some("begin"), _) => {
                    return Err(damage(
                        line,
                        format!("`{begin}` stands twice; keep one pair"),
                    ));
                }
                (Some("end"), Some(first)) => {
                    let (outer, inner) = (first.start..line.end, first.end..line.start);
                    (open, found) = (None, Some(Extent { outer, inner }));
                }
                (Some("end"), None) => {
                    let advice = format!("put `{begin}` back above the generated lines");
                    return Err(damage(line, format!("`{end}` closes nothing; {advice}")));
                }
                _ => {}
            }
        }
        if let Some(line) = open {
            let advice = format!("put `{end}` back below the generated lines");
            return Err(damage(line, format!("`{begin}` is never closed; {advice}")));
        }
        match fence_line.filter(|_| fences.is_open() && found.is_none()) {
            Some(line) => Err(damage(
                line,
                "this code fence is never closed; close it".into(),
            )),
            None => Ok(found),
        }
    }

    /// The lines in the region that we would never have written. `content` is what we would
    /// write now.
    pub(crate) fn users_lines<'t>(
        self,
        text: &'t str,
        content: &str,
    ) -> Result<Vec<&'t str>, Damage> {
        let inner = self.find(text)?.map_or("", |extent| &text[extent.inner]);
        Ok(self.authorship.users_lines(inner, content))
    }

    /// `text` with the region holding `content`, and the user's lines from it just below.
    /// A new region goes at the end.
    pub(crate) fn put(self, text: &str, content: &str) -> Result<String, Damage> {
        if let Some(Extent { outer, inner }) = self.find(text)? {
            let ending = lines::ending(&text[outer.start..]);
            let moved = self
                .authorship
                .users_lines(&text[inner.clone()], content)
                .concat();
            let end_marker = &text[inner.end..outer.end];
            let gap = if moved.is_empty() || lines::is_terminated(end_marker) {
                ""
            } else {
                ending
            };

            let content = lines::with_ending(content, ending);
            let (before, after) = (&text[..inner.start], &text[outer.end..]);
            return Ok([before, &content, end_marker, gap, &moved, after].concat());
        }

        let ending = lines::ending(text);
        let block = lines::with_ending(&self.wrap(content), ending);
        // A missing final newline moves to the new end, so that `remove` can give it back.
        Ok(match text {
            "" => block,
            _ if lines::is_terminated(text) => [text, ending, &block].concat(),
            _ => [text, ending, ending, block.trim_end()].concat(),
        })
    }

    /// The exact inverse of adding the region with [`Self::put`]. The user's lines in it stay.
    pub(crate) fn remove(self, text: &str) -> Result<String, Damage> {
        let Some(Extent { outer, inner }) = self.find(text)? else {
            return Ok(text.to_owned());
        };
        let kept = self.authorship.users_lines(&text[inner], "").concat();
        if !kept.is_empty() {
            return Ok([&text[..outer.start], &kept, &text[outer.end..]].concat());
        }
        let (mut before, after) = (&text[..outer.start], &text[outer.end..]);
        let ending = lines::ending(&text[outer.start..]);
        let spaced = before
            .strip_suffix(ending)
            .filter(|rest| lines::is_terminated(rest));
        if let Some(rest) = spaced.filter(|_| after.is_empty() || after.starts_with(ending)) {
            before = rest;
        }
        if !lines::is_terminated(&text[outer]) {
            before = before.strip_suffix(ending).unwrap_or(before);
        }
        Ok([before, after].concat())
    }

    /// `text` with nothing between the markers, for comparing what stands around them.
    pub(crate) fn frame(self, text: &str) -> Result<String, Damage> {
        match self.find(text)? {
            Some(Extent { inner, .. }) => Ok([&text[..inner.start], &text[inner.end..]].concat()),
            None => self.put(text, ""),
        }
    }

    /// `text` without those lines of the region that stand in `spent`: ones of ours whose form
    /// doesn't show it.
    pub(crate) fn without_lines(self, text: &str, spent: &str) -> Result<String, Damage> {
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

    pub(crate) fn wrap(self, content: &str) -> String {
        format!(
            "{}\n{content}{}\n",
            self.marker("begin"),
            self.marker("end")
        )
    }

    fn marker(self, edge: &str) -> String {
        match self.comment {
            Comment::Html => format!("<!-- harness:{edge} {} -->", self.name),
            Comment::Hash => format!("# harness:{edge} {}", self.name),
        }
    }

    fn edge(self, line: &str) -> Option<&str> {
        let comment = match self.comment {
            Comment::Html => line.trim().strip_prefix("<!--")?.strip_suffix("-->")?,
            Comment::Hash => line.trim().strip_prefix('#')?,
        };
        let (edge, name) = comment.trim().strip_prefix("harness:")?.split_once(' ')?;
        (name.trim() == self.name).then_some(edge)
    }
}

/// A file's own text, and the regions that [`Region::put`] has added after it.
pub(crate) fn split_off_added(text: &str) -> (&str, &str) {
    let is_edge = |line: &str, edge: &str| {
        ["<!-- harness:", "# harness:"].iter().any(|it| {
            line.strip_prefix(it)
                .is_some_and(|rest| rest.starts_with(edge))
        })
    };
    let (mut cut, mut inside) = (text.len(), false);
    for line in lines(text).collect::<Vec<_>>().iter().rev() {
        if inside || is_edge(line.text, "end ") {
            inside = !is_edge(line.text, "begin ");
        } else if !line.is_blank() || line.end != cut || !is_edge(&text[cut..], "begin ") {
            break;
        }
        cut = if inside { cut } else { line.start };
    }
    text.split_at(cut)
}

/// For an agent, to whom our marker lines are only tokens.
pub(crate) fn without_markers(text: &str) -> String {
    let mut fences = Fences::default();
    let is_marker = |line: &str| {
        ["<!-- harness:begin ", "<!-- harness:end "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let kept = lines(text).filter(|line| fences.covers(line.text) || !is_marker(line.text));
    kept.flat_map(|line| [line.text, "\n"]).collect()
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Damage {}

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
        let text = format!("before\n\n{}", REGION.wrap("one\nmine\n"));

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
        let (begin, end) = (REGION.marker("begin"), REGION.marker("end"));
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
