//! Reading one tool call, whichever tool it is for.

use super::action::Observer;
use super::argument::Argument;
use super::folders::KnownFolders;
use super::recorder::Recorder;
use super::walk::{FolderWalk, Walker};
use super::{bash, pattern};
use crate::model::event::{Call, Tool};

/// Tells `observer` what the call does.
pub(crate) fn read_call(call: &Call, folders: KnownFolders<'_>, observer: &mut dyn Observer) {
    read_tool(&call.tool, &call.cwd, folders, observer);
}

fn read_tool(tool: &Tool, cwd: &str, folders: KnownFolders<'_>, observer: &mut dyn Observer) {
    let argument = |path: &str| Argument::Text(folders.expand_home(path));
    let style = folders.style;
    let known_cwd = style.resolve(None, cwd);
    let mut recorder = Recorder::new(observer, style, known_cwd.as_deref());

    match tool {
        Tool::Shell(command) => bash::follow(command, cwd, folders, observer),
        Tool::PowerShell(command) => bash::follow_powershell(command, cwd, folders, observer),
        // Some clients list a folder when they are asked to read it.
        Tool::Read(path) => {
            let path = argument(path);
            recorder.record_read(&path);
            recorder.record_walk(&path, &FolderWalk::one_level());
        }
        Tool::Peek(path, lines) => {
            let path = argument(path);
            recorder.record_partial_read(&path, *lines);
            recorder.record_walk(&path, &FolderWalk::one_level());
        }
        Tool::List(path) => recorder.record_walk(&argument(path), &FolderWalk::one_level()),
        Tool::Glob { pattern, folder } => {
            let folder = style.resolve(known_cwd.as_deref(), &folders.expand_home(folder));
            let mut recorder = recorder.in_folder(folder.as_deref());
            for alternative in pattern::expand_braces(pattern).unwrap_or_default() {
                recorder.record_expansion(&folders.expand_home(&alternative));
            }
        }
        Tool::Grep { path, include } => {
            let walk = FolderWalk {
                filters: Vec::from_iter(include.clone().map(|glob| style.normalise(glob))),
                skips_git_ignored: true,
                ..FolderWalk::recursive(Walker::Other)
            };
            recorder.record_search(&argument(path), &walk);
        }
        Tool::Edit(edits) => {
            for edit in edits {
                recorder.record_edit(&argument(&edit.path), edit);
            }
        }
        Tool::Several(tools) => {
            for tool in tools {
                read_tool(tool, cwd, folders, observer);
            }
        }
        Tool::Other => {}
    }
}
