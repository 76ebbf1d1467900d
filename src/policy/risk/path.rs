//! What the path of a changed file says about the risk.

use std::collections::BTreeSet;

use super::instructions::{self, InstructionKind};
use super::reasons::Reasons;
use crate::model::name::to_kebab;
use crate::project::disk::Disk;
use crate::project::policy::Risk;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

const CRITICAL_WORDS: [&str; 4] = ["prod", "production", "secrets", "credentials"];
const KEY_EXTENSIONS: [&str; 4] = ["pem", "key", "p12", "pfx"];
const KEY_NAMES: [&str; 3] = ["id_rsa", "id_ecdsa", "id_ed25519"];

const SENSITIVE_WORDS: [&str; 21] = [
    "auth",
    "authn",
    "authz",
    "oauth",
    "authenticate",
    "authorize",
    "authentication",
    "authorization",
    "authorisation",
    "infra",
    "infrastructure",
    "security",
    "payment",
    "payments",
    "migrate",
    "migration",
    "migrations",
    "terraform",
    "concurrency",
    "makefile",
    "jenkinsfile",
];

/// These count only at the project's root.
const SENSITIVE_FOLDERS: [&str; 6] = [
    "policies",
    "profiles",
    "integrations",
    "scripts",
    ".github",
    ".circleci",
];

const DOCUMENT_EXTENSIONS: [&str; 9] = [
    "md", "txt", "css", "rst", "png", "jpg", "jpeg", "gif", "webp",
];

/// What a changed file is, as far as its risk goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PathClass {
    ProductionOrSecret,
    AgentRule,
    Sensitive,
    AgentGuidance,
    Code,
    Document,
}

/// A path in lower case, with the words in it.
struct PathWords {
    lower: String,
    /// Joined by hyphens.
    words: String,
}

/// Adds one reason for each changed path.
pub(super) fn add_reasons<'a>(
    reasons: &mut Reasons<'a>,
    snapshot: &Snapshot<'_>,
    changed: &'a BTreeSet<String>,
) {
    let code = Disk::loose(snapshot.work_root);
    let loaded_as_rules = instructions::loaded_by_rules(snapshot, &code);

    for path in changed {
        let instruction = if loaded_as_rules.contains(path) {
            Some(InstructionKind::Rule)
        } else {
            instructions::kind_of(&code, path)
        };

        let class = PathClass::of(path, instruction);
        reasons.add(class.risk(), class.description(), path);
    }
}

impl PathClass {
    /// The riskiest class that fits.
    fn of(path: &str, instruction: Option<InstructionKind>) -> Self {
        let path = PathWords::of(path);

        if path.is_production_or_secret() {
            Self::ProductionOrSecret
        } else if instruction == Some(InstructionKind::Rule) {
            Self::AgentRule
        } else if path.is_sensitive() {
            Self::Sensitive
        } else if instruction == Some(InstructionKind::Guidance) {
            Self::AgentGuidance
        } else if path.is_document() {
            Self::Document
        } else {
            Self::Code
        }
    }

    fn risk(self) -> Risk {
        match self {
            Self::ProductionOrSecret => Risk::Critical,
            Self::AgentRule | Self::Sensitive => Risk::High,
            Self::AgentGuidance | Self::Code => Risk::Medium,
            Self::Document => Risk::Low,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::ProductionOrSecret => "production, secrets or keys",
            Self::AgentRule => "the rules that agents follow",
            Self::Sensitive => "a sensitive area",
            Self::AgentGuidance => "skills, memory or prompts that agents follow",
            Self::Code => "code or configuration",
            Self::Document => "documents and styles",
        }
    }
}

impl PathWords {
    /// Words end at punctuation and at a change of case: `AuthService` has `auth`, and `authors`
    /// doesn't.
    fn of(path: &str) -> Self {
        let lower = path.to_lowercase();
        let words = format!("{}-{}", lower.replace(['/', '.', '_'], "-"), to_kebab(path));

        Self { lower, words }
    }

    fn is_production_or_secret(&self) -> bool {
        self.has_any(&CRITICAL_WORDS)
            || paths::is_environment_file(self.file_name())
            || KEY_EXTENSIONS.contains(&self.extension())
            || KEY_NAMES.contains(&self.file_name())
    }

    fn is_sensitive(&self) -> bool {
        self.has_any(&SENSITIVE_WORDS)
            || self.lower.contains("public-api")
            || self.file_name() == ".gitlab-ci.yml"
            || SENSITIVE_FOLDERS
                .iter()
                .any(|folder| paths::is_within(&self.lower, folder))
    }

    fn is_document(&self) -> bool {
        let name = self.file_name();
        let is_build_input = name.starts_with("requirements") || name == "cmakelists.txt";

        DOCUMENT_EXTENSIONS.contains(&self.extension()) && !is_build_input
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        self.words.split('-').any(|word| wanted.contains(&word))
    }

    fn file_name(&self) -> &str {
        paths::file_name(&self.lower)
    }

    fn extension(&self) -> &str {
        self.lower
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_file_that_the_build_reads_is_no_document() {
        assert_eq!(PathClass::of("notes.txt", None), PathClass::Document);
        assert_eq!(PathClass::of("requirements-dev.txt", None), PathClass::Code);
        assert_eq!(PathClass::of("CMakeLists.txt", None), PathClass::Code);
    }

    #[test]
    fn a_sensitive_folder_counts_only_at_the_root() {
        assert_eq!(PathClass::of("scripts/a.sh", None), PathClass::Sensitive);
        assert_eq!(PathClass::of("web/scripts/a.js", None), PathClass::Code);
    }

    #[test]
    fn a_key_inside_a_skill_is_still_a_secret() {
        let guidance = Some(InstructionKind::Guidance);

        let class = PathClass::of("Agent/skills/ship/id_rsa", guidance);

        assert_eq!(class, PathClass::ProductionOrSecret);
    }
}
