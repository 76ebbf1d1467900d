//! Where Hermes keeps its files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::environment::Environment;

/// From the home folder.
pub(super) const USUAL: &str = ".hermes";

const PROFILES: &str = "profiles";

/// `HERMES_HOME` moves it, and so does `hermes profile use`. `None` if it is in its usual place.
pub(super) fn moved(environment: &Environment) -> Option<PathBuf> {
    let named = environment
        .variable("HERMES_HOME")
        .map(|folder| PathBuf::from(folder.trim()));
    let root = named.or_else(|| on_windows(environment));

    let usual = environment.home.as_ref().map(|home| home.join(USUAL));
    let profile = root
        .as_ref()
        .or(usual.as_ref())
        .and_then(|root| active_profile(root));

    profile.or(root)
}

fn on_windows(environment: &Environment) -> Option<PathBuf> {
    let data = environment.folder("LOCALAPPDATA", "AppData/Local")?;

    cfg!(windows).then(|| data.join("hermes"))
}

fn active_profile(root: &Path) -> Option<PathBuf> {
    let record = root.join("active_profile");
    if !record.is_file() {
        return None;
    }

    let name = fs::read_to_string(record).ok()?;
    let name = name.trim();
    let is_name = name
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));

    let profile = root.join(PROFILES).join(name);
    (is_name && !["", "default"].contains(&name) && profile.is_dir()).then_some(profile)
}
