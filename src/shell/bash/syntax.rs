//! The syntax tree of a script, from tree-sitter's grammar for bash.

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// Recovering from errors can take the parser very long, so it is stopped after so many of its
/// progress reports.
const MOST_PARSER_ROUNDS: usize = 5000;

/// A node together with the script that it was parsed from.
#[derive(Clone, Copy)]
pub(super) struct SyntaxNode<'t> {
    node: Node<'t>,
    source: &'t str,
}

/// `None` if the parser had to be stopped. A script with syntax errors still gives a tree.
pub(super) fn parse(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    let language = tree_sitter_bash::LANGUAGE.into();
    parser.set_language(&language).ok()?;

    let mut rounds = 0;
    let mut on_progress = |_: &ParseState| {
        rounds += 1;
        if rounds > MOST_PARSER_ROUNDS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };

    parser.parse_with_options(
        &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut on_progress)),
    )
}

impl<'t> SyntaxNode<'t> {
    pub(super) fn root(tree: &'t Tree, source: &'t str) -> Self {
        let node = tree.root_node();
        Self { node, source }
    }

    /// The name of its rule in the grammar, or the text of a keyword or an operator.
    pub(super) fn kind(self) -> &'t str {
        self.node.kind()
    }

    /// Whether it is more than a keyword or an operator.
    pub(super) fn is_named(self) -> bool {
        self.node.is_named()
    }

    pub(super) fn has_error(self) -> bool {
        self.node.has_error()
    }

    pub(super) fn span(self) -> Range<usize> {
        self.node.byte_range()
    }

    pub(super) fn text(self) -> &'t str {
        self.source_at(self.span())
    }

    /// Any part of the script.
    pub(super) fn source_at(self, span: Range<usize>) -> &'t str {
        self.source.get(span).unwrap_or_default()
    }

    /// Its children, without keywords and operators.
    pub(super) fn children(self) -> Vec<Self> {
        self.node
            .named_children(&mut self.node.walk())
            .map(|child| self.beside(child))
            .collect()
    }

    /// Its children, with keywords and operators.
    pub(super) fn all_children(self) -> impl Iterator<Item = Self> {
        // Asking a node for its sibling would search the parent from the start each time.
        let mut cursor = self.node.walk();
        let mut has_more = cursor.goto_first_child();

        std::iter::from_fn(move || {
            if !has_more {
                return None;
            }
            let child = self.beside(cursor.node());
            has_more = cursor.goto_next_sibling();
            Some(child)
        })
    }

    /// The children that the grammar calls `name`.
    pub(super) fn fields(self, name: &str) -> Vec<Self> {
        self.node
            .children_by_field_name(name, &mut self.node.walk())
            .filter(Node::is_named)
            .map(|child| self.beside(child))
            .collect()
    }

    /// The child that the grammar calls `name`.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        let child = self.node.child_by_field_name(name)?;
        Some(self.beside(child))
    }

    /// The text of the first child that the grammar calls `name`. It is empty if there is none.
    pub(super) fn field_text(self, name: &str) -> &'t str {
        self.fields(name).first().map_or("", |child| child.text())
    }

    /// Another node of the same script.
    fn beside(self, node: Node<'t>) -> Self {
        Self { node, ..self }
    }
}

impl PartialEq for SyntaxNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}
