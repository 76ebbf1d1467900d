//! The languages and build tools that a project can be seen to use.

use serde::Serialize;

use crate::project::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stack {
    Rust,
    Node,
    Python,
    Go,
    Java,
}

impl Stack {
    const ALL: [Self; 5] = [Self::Rust, Self::Node, Self::Python, Self::Go, Self::Java];

    /// The stacks that have a file in the project's root.
    pub(super) fn detect(tree: &dyn Tree) -> Vec<Self> {
        let stacks = Self::ALL
            .into_iter()
            .filter(|stack| stack.marker_files().iter().any(|file| tree.is_file(file)))
            .collect();

        log::debug!("the project's stacks: {stacks:?}");
        stacks
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stack| stack.name() == name)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Node => "node",
            Self::Python => "python",
            Self::Go => "go",
            Self::Java => "java",
        }
    }

    fn marker_files(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["Cargo.toml"],
            Self::Node => &["package.json"],
            Self::Python => &["pyproject.toml", "setup.py", "requirements.txt"],
            Self::Go => &["go.mod"],
            Self::Java => &["pom.xml"],
        }
    }
}
