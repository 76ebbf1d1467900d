//! Living beside what real repositories have: formatters, hook managers, branches and worktrees.

mod backup;
mod branches;
mod formatters;
mod hook_managers;
mod layouts;
mod link_forms;
mod merge_drivers;
mod own_folder;
mod sparse;
mod stealth;
mod worktrees;
