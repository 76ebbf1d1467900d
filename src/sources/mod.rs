//! Files from elsewhere: a folder or a git URL. They are untrusted, and nothing in them runs.

mod contents;
pub(crate) mod copies;
pub(crate) mod import;
mod opened;
pub(crate) mod three_way;
mod unwanted;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub(crate) use self::contents::Omission;
pub(crate) use self::opened::Opened;
use crate::text::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Folder(PathBuf),
    /// Written `URL`, `URL#REF`, `URL#REF:FOLDER` or `URL#:FOLDER`.
    Git {
        url: String,
        reference: String,
        folder: String,
    },
}

impl Source {
    /// A relative folder is taken from `base`.
    pub(crate) fn parse(text: &str, base: &Path) -> Result<Self> {
        if text.starts_with('-') {
            bail!("`{text}`: a source can't start with `-`; for a folder, write `./{text}`");
        }
        let folder = PathBuf::from(paths::join(&paths::from_native(base), text));
        let (url, rest) = text.split_once('#').unwrap_or((text, ""));
        let (reference, inside) = rest.split_once(':').unwrap_or((rest, ""));
        let is_remote = url.contains("://")
            || url
                .split_once(':')
                .is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'));
        let is_bare = url.ends_with(".git") && folder.join("objects").is_dir();
        if folder.is_dir() && !is_bare {
            return Ok(Self::Folder(folder));
        } else if !is_remote && !base.join(url).is_dir() {
            bail!("`{text}`: there is no such folder; give a folder or a git URL");
        } else if reference.starts_with(['-', '+'])
            || reference.contains(['*', ' '])
            || paths::escapes(&paths::join("", inside))
        {
            bail!("`{text}`: its ref or subfolder is not usable; write URL#REF:FOLDER");
        }
        let url = if is_remote {
            url.to_owned()
        } else {
            paths::join(&paths::from_native(base), url)
        };
        Ok(Self::Git {
            url,
            reference: reference.to_owned(),
            folder: paths::join("", inside),
        })
    }

    /// As [`Self::parse`] reads it from `base`, but without any password.
    pub(crate) fn written(&self, base: &Path) -> String {
        let near = |path: &str| match paths::relative(&paths::from_native(base), path) {
            above if above.starts_with("..") => above,
            below => format!("./{below}"),
        };
        match self {
            Self::Folder(folder) => near(&paths::from_native(folder)),
            Self::Git {
                url,
                reference,
                folder,
            } => {
                let login = url
                    .split_once("://")
                    .filter(|(scheme, _)| scheme.starts_with("http"))
                    .and_then(|(scheme, rest)| {
                        rest.split_once('@')
                            .filter(|(login, _)| !login.contains('/'))
                            .map(|(_, rest)| format!("{scheme}://{rest}"))
                    });
                let url = login.unwrap_or_else(|| {
                    if paths::is_absolute(url) {
                        near(url)
                    } else {
                        url.clone()
                    }
                });
                format!("{url}#{reference}:{folder}")
                    .trim_end_matches(':')
                    .trim_end_matches('#')
                    .to_owned()
            }
        }
    }
}
