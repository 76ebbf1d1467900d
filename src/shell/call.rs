//! Reading one tool call, whichever tool it is for.

use super::action::Observer;
use super::argument::Argument;
use super::folders::KnownFolders;
use super::recorder::Recorder;
use super::walk::{FolderWalk, Walker};
use super::{bash, pattern};
use crate::model::event::{Call, Tool};
use crate::text::paths;

/// Tells `observer` what the call does.
pub(crate) fn read_call(call: &Call, folders: KnownFolders<'_>, observer: &mut dyn Observer) {
    let argument = |path: &str| Argument::Text(folders.expand_home(path));
    let mut recorder = Recorder::new(observer, Some(&call.cwd));

    match &call.tool {
        Tool::Shell(command) => bash::follow(command, &call.cwd, folders, observer),
        // Some clients list a folder when they are asked to read it.
        Tool::Read(path) => {
            let path = argument(path);
            recorder.reads(&path);
            recorder.walks(&path, &FolderWalk::one_level());
        }
        Tool::Peek(path, lines) => {
            let path = argument(path);
            recorder.reads_lines(&path, *lines);
            recorder.walks(&path, &FolderWalk::one_level());
        }
        Tool::List(path) => recorder.walks(&argument(path), &FolderWalk::one_level()),
        Tool::Glob { pattern, folder } => {
            let folder = paths::join(&call.cwd, &folders.expand_home(folder));
            let mut recorder = recorder.in_folder(Some(&folder));
            for alternative in pattern::expand_braces(pattern).unwrap_or_default() {
                recorder.expands(&folders.expand_home(&alternative));
            }
        }
        Tool::Grep { path, include } => {
            let walk = FolderWalk {
                filters: include.iter().cloned().collect(),
                skips_git_ignored: true,
                ..FolderWalk::recursive(Walker::Other)
            };
            recorder.searches(&argument(path), &walk);
        }
        Tool::Edit(files) => {
            for file in files {
                recorder.writes(&argument(file));
            }
        }
        Tool::Other => {}
    }
}
