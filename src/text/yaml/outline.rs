//! Where each part of a YAML text stands, for edits that leave every other byte alone.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use serde_saphyr::granit_parser::{Event, ParseResult, Parser, StructureStyle};

/// Reading is recursive, so nesting of this depth or more is refused.
const MAX_DEPTH: usize = 32;

/// A scalar or a collection. An alias is the very node that it refers to.
#[derive(Debug)]
pub(crate) struct YamlNode {
    /// In bytes. A block collection reaches from its first member to its last.
    pub span: Range<usize>,
    pub kind: NodeKind,
    /// It is a collection in brackets.
    pub is_flow: bool,
    pub members: Vec<Member>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Scalar(String),
    List,
    Map,
}

/// An item of a list, or a key of a map with its value.
#[derive(Debug)]
pub(crate) struct Member {
    /// It leaves out the dash of a list's item.
    pub span: Range<usize>,
    pub key: Option<Rc<YamlNode>>,
    pub value: Rc<YamlNode>,
}

/// The first document's root. `None` if the text holds only comments.
pub(crate) fn outline(source: &str) -> Result<Option<Rc<YamlNode>>> {
    let mut reader = OutlineReader {
        source,
        events: &mut Parser::new_from_str(source),
        anchors: HashMap::new(),
    };

    Ok(match reader.next(0)? {
        Step::Node(node, _) => Some(node),
        Step::End(_) => None,
    })
}

impl YamlNode {
    /// Of two equal keys the last counts, as in the parsers that allow them.
    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        self.members
            .iter()
            .rfind(|member| member.name() == Some(key))
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Scalar(text) => Some(text),
            NodeKind::List | NodeKind::Map => None,
        }
    }

    /// Whether it is `{}`, `[]`, a null or an empty text.
    pub(crate) fn is_empty(&self) -> bool {
        match self.text() {
            Some(text) => ["", "~", "null", "Null", "NULL"].contains(&text),
            None => self.members.is_empty(),
        }
    }
}

impl Member {
    pub(crate) fn name(&self) -> Option<&str> {
        self.key.as_ref()?.text()
    }
}

struct OutlineReader<'r, 's> {
    source: &'s str,
    events: &'r mut dyn Iterator<Item = ParseResult<'s>>,
    anchors: HashMap<usize, Rc<YamlNode>>,
}

enum Step {
    /// With the place where it, or the alias for it, is written.
    Node(Rc<YamlNode>, Range<usize>),
    /// A collection, or the text, ends at this offset.
    End(usize),
}

impl OutlineReader<'_, '_> {
    fn next(&mut self, depth: usize) -> Result<Step> {
        ensure!(
            depth < MAX_DEPTH,
            "it nests {MAX_DEPTH} levels deep or more"
        );

        while let Some(parsed) = self.events.next() {
            let (event, span) = parsed.map_err(|error| anyhow!("{error}"))?;
            let span = span.byte_range().unwrap_or_default();

            let (node, anchor) = match event {
                Event::Scalar {
                    value, anchor_id, ..
                } => (scalar(&value, span), anchor_id),
                Event::SequenceStart {
                    style, anchor_id, ..
                } => (
                    self.collection(NodeKind::List, style, span.start, depth)?,
                    anchor_id,
                ),
                Event::MappingStart {
                    style, anchor_id, ..
                } => (
                    self.collection(NodeKind::Map, style, span.start, depth)?,
                    anchor_id,
                ),
                Event::Alias { anchor_id, .. } => {
                    let node = self
                        .anchors
                        .get(&anchor_id)
                        .context("an alias holds itself")?;
                    return Ok(Step::Node(Rc::clone(node), span));
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    return Ok(Step::End(span.end));
                }
                _ => continue,
            };

            let span = node.span.clone();
            let node = Rc::new(node);
            self.anchors.insert(anchor, Rc::clone(&node));
            return Ok(Step::Node(node, span));
        }

        Ok(Step::End(self.source.len()))
    }

    fn collection(
        &mut self,
        kind: NodeKind,
        style: StructureStyle,
        start: usize,
        depth: usize,
    ) -> Result<YamlNode> {
        let mut members: Vec<Member> = Vec::new();
        let closed_at = loop {
            match self.next(depth + 1)? {
                Step::Node(key, span) if kind == NodeKind::Map => {
                    members.push(self.pair(key, span, depth)?);
                }
                Step::Node(value, span) => members.push(Member {
                    span,
                    key: None,
                    value,
                }),
                Step::End(offset) => break offset,
            }
        };

        // The lone pair in `[a: b]` is a map in flow style without brackets of its own.
        let is_flow = style == StructureStyle::Flow;
        let has_brackets = is_flow && self.source[start..].starts_with(['[', '{']);
        let span = match (members.first(), members.last()) {
            (Some(first), Some(last)) if !has_brackets => first.span.start..last.span.end,
            _ => start..closed_at,
        };

        Ok(YamlNode {
            span,
            kind,
            is_flow,
            members,
        })
    }

    fn pair(&mut self, key: Rc<YamlNode>, key_span: Range<usize>, depth: usize) -> Result<Member> {
        let Step::Node(value, value_span) = self.next(depth + 1)? else {
            return Err(anyhow!("a key has no value"));
        };

        // A value that is left out has no place of its own.
        let written = self.source.get(value_span.clone()).unwrap_or_default();
        let is_left_out = matches!(written.trim(), "" | ":");
        let end = if is_left_out {
            key_span.end
        } else {
            value_span.end
        };

        Ok(Member {
            span: key_span.start..end,
            key: Some(key),
            value,
        })
    }
}

fn scalar(text: &str, span: Range<usize>) -> YamlNode {
    YamlNode {
        span,
        kind: NodeKind::Scalar(text.to_owned()),
        is_flow: false,
        members: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(source: &str) -> Vec<&str> {
        let root = outline(source).unwrap().unwrap();
        let spans = root.members.iter().map(|member| member.span.clone());

        spans.map(|span| &source[span]).collect()
    }

    #[test]
    fn a_member_ends_before_the_comments_that_follow_it() {
        let source = "名: 'é'  # one\nb:\n  - c\n# two\nd:  # three\ne: {f: [g] }  # four\n";

        assert_eq!(
            members(source),
            ["名: 'é'", "b:\n  - c", "d", "e: {f: [g] }"]
        );
    }

    #[test]
    fn a_pair_without_brackets_ends_at_its_value() {
        assert_eq!(members("[a: b, c: d ]"), ["a: b", "c: d"]);
    }
}
