//! Where a source is, and how that is written on the command line and in records.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::text::paths;

/// A folder of this machine, or a place in a git repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SourceLocation {
    Folder(PathBuf),
    /// Written `URL`, `URL#REF`, `URL#REF:FOLDER` or `URL#:FOLDER`.
    Git {
        url: String,
        reference: String,
        folder: String,
    },
}

impl SourceLocation {
    /// A relative folder is taken from `base`.
    pub(crate) fn parse(text: &str, base: &Path) -> Result<Self> {
        if text.starts_with('-') {
            bail!("`{text}`: a source can't start with `-`; for a folder, write `./{text}`");
        }

        let (url, fragment) = text.split_once('#').unwrap_or((text, ""));
        let folder = PathBuf::from(paths::join(&paths::from_native(base), text));
        let is_bare_repository = url.ends_with(".git") && folder.join("objects").is_dir();
        if folder.is_dir() && !is_bare_repository {
            return Ok(Self::Folder(folder));
        }

        let url = if is_remote(url) {
            url.to_owned()
        } else if base.join(url).is_dir() {
            paths::join(&paths::from_native(base), url)
        } else {
            bail!("`{text}`: there is no such folder; give a folder or a git URL");
        };

        let (reference, subfolder) = fragment.split_once(':').unwrap_or((fragment, ""));
        let subfolder = paths::join("", subfolder);
        if !is_plain_reference(reference) || paths::escapes(&subfolder) {
            bail!("`{text}`: its ref or subfolder is not usable; write URL#REF:FOLDER");
        }

        Ok(Self::Git {
            url,
            reference: reference.to_owned(),
            folder: subfolder,
        })
    }

    /// As [`Self::parse`] reads it from `base`, but without any password.
    pub(crate) fn to_text(&self, base: &Path) -> String {
        match self {
            Self::Folder(folder) => relative_to(base, &paths::from_native(folder)),
            Self::Git {
                url,
                reference,
                folder,
            } => format!("{}#{reference}:{folder}", shareable_url(url, base))
                .trim_end_matches(':')
                .trim_end_matches('#')
                .to_owned(),
        }
    }
}

/// `scheme://…` or `host:path`. A host of one letter would be a Windows drive.
fn is_remote(url: &str) -> bool {
    url.contains("://")
        || url
            .split_once(':')
            .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
}

/// Whether git will take it for one name, and not for an option or a refspec.
fn is_plain_reference(reference: &str) -> bool {
    !reference.starts_with(['-', '+']) && !reference.contains(['*', ' '])
}

fn shareable_url(url: &str, base: &Path) -> String {
    if let Some((scheme, rest)) = url.split_once("://")
        && scheme.starts_with("http")
        && let Some((login, address)) = rest.split_once('@')
        && !login.contains('/')
    {
        return format!("{scheme}://{address}");
    }

    if paths::is_absolute(url) {
        relative_to(base, url)
    } else {
        url.to_owned()
    }
}

/// It starts with a dot, so that it can't be taken for the name of a built-in pack.
fn relative_to(base: &Path, path: &str) -> String {
    let relative = paths::relative(&paths::from_native(base), path);

    if relative.starts_with("..") {
        relative
    } else {
        format!("./{relative}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<SourceLocation> {
        SourceLocation::parse(text, Path::new("/nowhere"))
    }

    #[test]
    fn a_url_may_name_a_ref_and_a_folder() {
        let expected = SourceLocation::Git {
            url: "git@example.invalid:packs".into(),
            reference: "v1".into(),
            folder: "team".into(),
        };

        assert_eq!(
            parse("git@example.invalid:packs#v1:team").unwrap(),
            expected
        );
    }

    #[test]
    fn a_password_is_not_written_down() {
        let location = parse("https://name:word@example.invalid/packs#v1").unwrap();

        let text = location.to_text(Path::new("/nowhere"));

        assert_eq!(text, "https://example.invalid/packs#v1");
    }

    #[test]
    fn a_subfolder_may_not_leave_the_repository() {
        assert!(parse("https://example.invalid/packs#v1:../other").is_err());
    }
}
