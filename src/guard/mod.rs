//! The one classifier of tool calls, for the live guard, the audit and the linter.
//!
//! A call is first turned into what it touches ([`Effect`]), and those are then judged against
//! the harness. It saves tokens; it is no security boundary, and in doubt it lets a call pass.

mod effect;
mod pattern;
#[path = "../shell/programs/mod.rs"]
mod programs;
pub(crate) mod refusal;
mod scene;
#[path = "../shell/inline/mod.rs"]
mod script;
#[path = "../shell/bash/mod.rs"]
mod shell;

pub(crate) use self::effect::Effect;
use self::effect::{Arg, Effects, Walk};
pub(crate) use self::scene::{Judgement, ProjectView, Verdict};
use crate::model::event::{Call, Tool};
use crate::text::paths;

pub(crate) fn judge(scene: &ProjectView<'_>, call: &Call) -> Judgement {
    scene.judge(&effects(scene, call))
}

pub(crate) fn effects(scene: &ProjectView<'_>, call: &Call) -> Vec<Effect> {
    let mut found = Effects::new(scene);
    let cwd = Some(call.cwd.as_str());
    let text = |path: &str| Arg::Text(scene.expand_home(path));
    match &call.tool {
        Tool::Shell(command) => shell::run(&mut found, command, &call.cwd),
        Tool::Read(path) => {
            found.read(cwd, &text(path));
            found.walk(cwd, &text(path), &Walk::listing());
        }
        Tool::Peek(path, lines) => {
            found.peek(cwd, &text(path), *lines);
            found.walk(cwd, &text(path), &Walk::listing());
        }
        Tool::List(path) => found.walk(cwd, &text(path), &Walk::listing()),
        Tool::Glob { pattern, folder } => {
            let folder = paths::join(&call.cwd, &scene.expand_home(folder));
            for each in pattern::expand_braces(pattern).unwrap_or_default() {
                found.glob(Some(&folder), &scene.expand_home(&each));
            }
        }
        Tool::Grep { path, include } => {
            let filters = include.iter().cloned().collect();
            found.search(
                cwd,
                &text(path),
                &Walk {
                    filters,
                    heeds_git: true,
                    ..Walk::deep("")
                },
            );
        }
        Tool::Edit(files) => files.iter().for_each(|path| found.write(cwd, &text(path))),
        Tool::Other => {}
    }
    found.into_list()
}
