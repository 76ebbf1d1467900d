//! Patterns for project paths. They mean the same in every setting and flag of ours.

use anyhow::{Result, anyhow};
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use super::paths;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// A longer pattern for a name is not compiled, and matches nothing.
const LONGEST_NAME_PATTERN: usize = 256;

/// A compiled list of patterns.
#[derive(Clone, Debug)]
pub(crate) struct Globs(GlobSet);

impl Globs {
    /// Each pattern starts at the project's root, and `*` crosses folders as in git's pathspecs.
    pub(crate) fn new<T: AsRef<str>>(patterns: &[T]) -> Result<Self> {
        let mut set = GlobSetBuilder::new();

        for written in patterns.iter().map(AsRef::as_ref) {
            let pattern = normalise(written);
            let glob = Glob::new(&pattern)
                .map_err(|error| anyhow!("`{written}` is no valid glob: {}", error.kind()))?;
            set.add(glob);

            // Web frameworks have folders such as `app/[id]`, so brackets also match literally.
            if pattern.contains('[') {
                let literal = pattern.replace('[', r"\[").replace(']', r"\]");
                if let Ok(glob) = GlobBuilder::new(&literal).backslash_escape(true).build() {
                    set.add(glob);
                }
            }

            // `src/**` also matches the folder itself, which `--path src` may name.
            if let Some(folder) = pattern
                .strip_suffix("/**")
                .filter(|folder| is_literal(folder))
            {
                set.add(Glob::new(folder)?);
            }
        }

        Ok(Self(set.build()?))
    }

    /// A pattern that matches a folder matches everything in it.
    pub(crate) fn matches(&self, path: &str) -> bool {
        paths::ancestors(path).any(|path| self.0.is_match(path))
    }
}

/// `src/api` for `./src/api`, `/src/api` and `src/api/`.
pub(crate) fn normalise(pattern: &str) -> String {
    let parts: Vec<&str> = pattern
        .trim()
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();

    let names_the_root = parts.is_empty() && !pattern.trim().is_empty();
    if names_the_root {
        "**".to_owned()
    } else {
        parts.join("/")
    }
}

/// Whether the pattern has no wildcard.
pub(crate) fn is_literal(pattern: &str) -> bool {
    !pattern.contains(WILDCARDS)
}

/// Whether one path component matches a shell's pattern. Most are settled without compiling it.
pub(crate) fn matches_name(pattern: &str, name: &str) -> bool {
    let Some(first) = pattern.find(['*', '?', '[', '{', '\\']) else {
        return pattern == name;
    };
    let Some(last) = pattern.rfind(['*', '?', ']', '}', '\\']) else {
        return pattern == name;
    };

    let ends_fit = name.starts_with(&pattern[..first]) && name.ends_with(&pattern[last + 1..]);
    if !ends_fit {
        return false;
    }

    let is_one_star = first == last && pattern[first..].starts_with('*');
    if is_one_star {
        // The two ends must not overlap in the name.
        return name.len() + 1 >= pattern.len();
    }

    pattern.len() <= LONGEST_NAME_PATTERN
        && Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        Globs::new(&[pattern]).is_ok_and(|globs| globs.matches(path))
    }

    #[test]
    fn a_folder_covers_what_is_in_it_however_it_is_written() {
        for pattern in [
            "src/api",
            "src/api/",
            "./src/api",
            "/src/api/**",
            "./src//api/*",
            ".",
        ] {
            assert!(matches(pattern, "src/api/v1/users.rs"), "{pattern}");
        }
    }

    #[test]
    fn brackets_are_a_class_or_part_of_a_name() {
        assert!(matches("app/[id]/", "app/[id]/page.tsx"));
        assert!(matches("app/[...slug]/**", "app/[...slug]/page.tsx"));
        assert!(matches("v[12]", "v2/api.rs"));
    }

    #[test]
    fn a_pattern_starts_at_the_root_and_takes_whole_names() {
        assert!(!matches("src/api/", "src/api-docs/index.md"));
        assert!(!matches("/api", "src/api/users.rs"));
        assert!(!matches("", "src"));
    }

    #[test]
    fn the_contents_of_any_folder_leave_out_the_files_beside_them() {
        assert!(!matches("skills/*/**", "skills/INDEX.md"));
    }
}
