//! How a system writes paths, and bringing its spellings to the one that we compare.
//!
//! On Windows that one has `/` and a capital drive letter, as in `C:/p/Agent`.

use super::paths;

/// Where Cygwin, WSL and Git Bash show the drives.
const DRIVE_FOLDERS: [&str; 3] = ["/cygdrive/", WSL_DRIVES, "/"];
const WSL_DRIVES: &str = "/mnt/";
/// What may stand before a drive, once its backslashes are turned.
const DEVICE_PREFIXES: [&str; 2] = ["//?/", "//./"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PathStyle {
    #[default]
    Unix,
    Windows,
}

impl PathStyle {
    pub(crate) const NATIVE: Self = if cfg!(windows) {
        Self::Windows
    } else {
        Self::Unix
    };

    /// The absolute path without `.` and `..`. `None` if that depends on an unknown `cwd`.
    pub(crate) fn resolve(self, cwd: Option<&str>, path: &str) -> Option<String> {
        match self {
            Self::Unix if path.starts_with('/') => Some(paths::join("", path)),
            Self::Unix => Some(paths::join(cwd?, path)),
            Self::Windows => resolve_on_windows(cwd, path),
        }
    }

    /// Our spelling of any path. It stays relative if it was.
    pub(crate) fn normalise(self, path: String) -> String {
        match self {
            Self::Unix => path,
            Self::Windows => with_drive(&path),
        }
    }

    /// For a path in our spelling. `C:` alone is not, since it means that drive's working folder.
    pub(crate) fn is_absolute(self, path: &str) -> bool {
        let has_drive = || drive_of(path).is_some_and(|(_, rest)| !rest.is_empty());
        path.starts_with('/') || self == Self::Windows && has_drive()
    }

    /// A word of `cmd` or PowerShell, as a path of this system. On Unix a drive is WSL's.
    pub(crate) fn of_windows_word(self, word: &str) -> String {
        let slashed = with_slashes(word);

        match (self, drive_of(&slashed)) {
            (Self::Unix, Some((letter, rest))) if !rest.is_empty() => {
                format!("{WSL_DRIVES}{}{rest}", letter.to_ascii_lowercase())
            }
            // This is what tells `\p\src` on the present drive from Git Bash's drive `/p`.
            (Self::Windows, _) if word.starts_with('\\') && slashed.starts_with('/') => {
                slashed.replacen('/', "\\", 1)
            }
            _ => slashed,
        }
    }
}

fn resolve_on_windows(cwd: Option<&str>, path: &str) -> Option<String> {
    let path = with_drive(path);
    if let Some((root, rest)) = split_root(&path) {
        return Some(root.to_owned() + &paths::join("/", rest));
    }

    let cwd = with_drive(cwd?);
    let (root, folder) = split_root(&cwd).unwrap_or(("", &cwd));
    Some(root.to_owned() + &paths::join(&paths::join("/", folder), &path))
}

fn with_drive(written: &str) -> String {
    let path = with_slashes(written);

    match drive_of(&path).or_else(|| mounted_drive_of(&path).filter(|_| written.starts_with('/'))) {
        Some((letter, rest)) => {
            let rest = rest.trim_start_matches('/');
            format!("{}:/{rest}", letter.to_ascii_uppercase())
        }
        None => path,
    }
}

fn with_slashes(written: &str) -> String {
    let path = written.replace('\\', "/");
    let bare = DEVICE_PREFIXES
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix));

    match bare {
        Some(bare) => match bare.strip_prefix("UNC/") {
            Some(share) => format!("//{share}"),
            None => bare.to_owned(),
        },
        None => path,
    }
}

/// The letter and the rest of `C:/p`.
fn drive_of(path: &str) -> Option<(char, &str)> {
    letter_before(path, ":")
}

/// The same of `/c/p`.
fn mounted_drive_of(path: &str) -> Option<(char, &str)> {
    DRIVE_FOLDERS
        .iter()
        .find_map(|folder| letter_before(path.strip_prefix(folder)?, ""))
}

fn letter_before<'p>(path: &'p str, mark: &str) -> Option<(char, &'p str)> {
    let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
    let rest = path[1..].strip_prefix(mark)?;

    (rest.is_empty() || rest.starts_with('/')).then_some((letter, rest))
}

/// The drive or the `//server` that `..` can't leave, and the rest.
fn split_root(path: &str) -> Option<(&str, &str)> {
    let length = match path.strip_prefix("//") {
        Some(share) => "//".len() + share.find('/')?,
        None => drive_of(path).map(|_| "C:".len())?,
    };
    Some(path.split_at(length))
}

#[cfg(test)]
mod tests {
    use super::PathStyle::{Unix, Windows};

    #[test]
    fn every_spelling_of_a_windows_path_comes_to_one() {
        for path in [
            r".\Agent\",
            r"..\..\..\p\Agent",
            r"c:\p\Agent",
            r"\p\Agent",
            r"\\?\C:\p\Agent",
            "/c/p/Agent",
            "/cygdrive/c/p/Agent",
            "/mnt/c/p/Agent",
        ] {
            let resolved = Windows.resolve(Some("C:/p"), path);
            assert_eq!(resolved.as_deref(), Some("C:/p/Agent"), "{path}");
        }
    }

    #[test]
    fn a_share_keeps_its_two_slashes() {
        for path in [r"\\host\share\p", r"\\?\UNC\host\share\p"] {
            assert_eq!(Windows.resolve(None, path).unwrap(), "//host/share/p");
        }
    }

    #[test]
    fn on_unix_drives_and_backslashes_are_parts_of_names() {
        assert_eq!(Unix.resolve(Some("/p"), r"a\b").unwrap(), r"/p/a\b");
        assert_eq!(Unix.resolve(None, "/c/p").unwrap(), "/c/p");
        assert_eq!(Unix.resolve(None, "C:/p"), None);
    }

    #[test]
    fn a_windows_shell_on_unix_names_the_drives_of_wsl() {
        assert_eq!(Unix.of_windows_word(r"C:\p\Agent"), "/mnt/c/p/Agent");
    }
}
