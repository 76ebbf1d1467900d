//! Following a shell that keeps its folder from one call to the next.

use super::project_view::ProjectView;
use crate::model::event::{Call, CommandExit, ShellFolder, Tool};
use crate::shell;
use crate::text::paths;

/// The call as it is made from `folder`. `start` is where the client was started.
pub(crate) fn place(
    project: &ProjectView<'_>,
    call: &Call,
    folder: &ShellFolder,
    start: &str,
) -> Call {
    let shell_cwd = match folder {
        ShellFolder::Start => start,
        ShellFolder::At(cwd) => cwd,
        ShellFolder::Unknown => "",
    };

    let folder = project.known_folders().expand_home(&call.cwd);

    Call {
        tool: call.tool.clone(),
        cwd: paths::join(shell_cwd, &project.style.normalise(folder)),
    }
}

/// Where the shell is after a placed call. `None` if the call can't have moved it.
///
/// A folder that is given with the call lasts, just as one that the command changes to.
pub(crate) fn folder_after(
    project: &ProjectView<'_>,
    call: &Call,
    exit: CommandExit,
) -> Option<ShellFolder> {
    let Tool::Shell(script) = &call.tool else {
        return None;
    };

    let is_folder = |path: &str| project.tree.is_folder(path);
    let could_not_start = paths::is_absolute(&call.cwd) && !is_folder(&call.cwd);
    if could_not_start && exit == CommandExit::Failure {
        return None;
    }

    let end = shell::folder_after(script, &call.cwd, exit, project.known_folders(), &is_folder);
    Some(end.map_or(ShellFolder::Unknown, |end| {
        ShellFolder::At(project.real_path(&end))
    }))
}
