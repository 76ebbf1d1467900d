//! What we keep in memory about a skill: everything but its body.

use serde::{Deserialize, Serialize};

use super::layout;
use crate::text::paths;

/// In characters. Clients reject or cut a longer one.
pub(crate) const LONGEST_DESCRIPTION: usize = 1024;

/// What templates call the skill that is to be made from them.
const STAND_IN_NAMES: [&str; 10] = [
    "skill-name",
    "skill-name-here",
    "my-skill",
    "my-skill-name",
    "your-skill",
    "your-skill-name",
    "example-skill",
    "sample-skill",
    "template-skill",
    "skill-template",
];

/// The summary of a SKILL.md that indexes, look-ups and caches work with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skill {
    pub name: String,
    pub description: String,
    /// The path of its SKILL.md.
    pub path: String,
    /// As its frontmatter has it. It is any text, and no path.
    pub declared_category: Option<String>,
    pub flow: Flow,
    pub layer: Layer,
    /// Its author lets only people call it, so it is never offered to a model.
    pub is_manual: bool,
    /// It was copied from a template whose blanks are still in its name or description.
    pub is_unfilled: bool,
    pub naming: Naming,
    /// A hash of the file's text, for caches that depend on it.
    pub hash: u64,
}

/// What a file's frontmatter calls it, which helps to tell a skill from a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Naming {
    /// The name is the folder's, or ends in it as `pdf-forms` does in `forms`.
    AfterFolder,
    /// It has the blanks of a template, or a name such as `my-skill`.
    Placeholder,
    /// It has another name, or none.
    #[default]
    Other,
}

/// Which skill takes over after this one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flow {
    pub next: Vec<String>,
    /// Pairs of a cause and the skill to go back to.
    pub on_failure: Vec<(String, String)>,
    pub max_rounds: Option<String>,
}

/// How prominent a skill is, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Hot,
    #[default]
    Normal,
    Dormant,
    Archive,
    Isolation,
}

impl Skill {
    pub(crate) fn hash_of(text: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    }
    pub(crate) fn folder(&self) -> &str {
        paths::parent(&self.path)
    }

    /// The declared one, else the folders that the skill lies in; often none.
    pub(crate) fn category(&self) -> &str {
        self.declared_category
            .as_deref()
            .unwrap_or_else(|| self.outer_folders())
    }

    /// The folders between `Agent/skills` and the skill's own.
    pub(crate) fn outer_folders(&self) -> &str {
        paths::below(paths::parent(self.folder()), layout::SKILLS).unwrap_or_default()
    }
}

impl Naming {
    /// As far as the `name` and that of the `folder` tell.
    pub(crate) fn of(name: &str, folder: &str) -> Self {
        let is_stand_in = STAND_IN_NAMES
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known));
        let before_folder = name.strip_suffix(folder);

        if is_stand_in {
            Self::Placeholder
        } else if before_folder.is_some_and(|start| !start.ends_with(char::is_alphanumeric)) {
            Self::AfterFolder
        } else {
            Self::Other
        }
    }
}

impl Flow {
    /// The names of all the skills that it leads to.
    pub(crate) fn targets(&self) -> impl Iterator<Item = &str> {
        let back = self.on_failure.iter().map(|(_, skill)| skill);
        self.next.iter().chain(back).map(String::as_str)
    }
}

impl Layer {
    pub(crate) fn is_indexed(self) -> bool {
        !matches!(self, Self::Archive | Self::Isolation)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hot => "hot",
            Self::Normal => "normal",
            Self::Dormant => "dormant",
            Self::Archive => "archive",
            Self::Isolation => "isolation",
        }
    }
}
