//! Programs that print the names in a folder.

use super::{Run, or_here};
use crate::guard::effect::{Arg, Walk};

impl Run<'_, '_> {
    pub(super) fn ls(&mut self) {
        let options =
            self.options("I w T ignore hide width tabsize sort time-style format block-size");
        let deepest = if options.has("R recursive") {
            usize::MAX
        } else {
            1
        };
        let depth = if options.has("d directory") {
            0
        } else {
            deepest
        };
        let filters = options.exclusions("I ignore hide");
        let walk = Walk {
            depth,
            filters,
            ..Walk::deep("-I Agent")
        };
        // The long form shows a link itself, unless a slash follows it.
        let shows_links = options.has("l") && !options.has("L H dereference");
        for target in or_here(&options.operands) {
            if !(shows_links && self.effects.is_link(self.cwd, &target)) {
                self.effects.walk(self.cwd, &target, &walk);
            }
        }
    }

    /// PowerShell's `ls`, whose options are words behind one dash.
    pub(super) fn child_items(&mut self) {
        let is_option = |arg: &Arg, name: &str| {
            arg.text()
                .is_some_and(|it| it.to_lowercase().starts_with(name))
        };
        let is_path = |at: usize| {
            !is_option(&self.args[at], "-")
                && (at == 0
                    || ["-path", "-literalpath", "-r"]
                        .iter()
                        .any(|it| is_option(&self.args[at - 1], it)))
        };
        let folders: Vec<Arg> = (0..self.args.len())
            .filter(|at| is_path(*at))
            .map(|at| self.args[at].clone())
            .collect();
        let recurses = self.args.iter().any(|arg| is_option(arg, "-r"));
        self.walk(
            &folders,
            &if recurses {
                Walk::deep("")
            } else {
                Walk::listing()
            },
        );
    }

    pub(super) fn eza(&mut self) {
        let options = self.options("I L s w ignore-glob level depth sort width");
        let deepest = if options.has("R T recurse recursive tree") {
            options.depth("L level depth")
        } else {
            1
        };
        let depth = if options.has("d list-dirs") {
            0
        } else {
            deepest
        };
        let filters = options.exclusions("I ignore-glob");
        self.walk(
            &options.operands,
            &Walk {
                depth,
                filters,
                ..Walk::deep("-I Agent")
            },
        );
    }

    pub(super) fn tree(&mut self) {
        let options = self.options("L I P o H T filelimit charset sort timefmt");
        let (depth, filters, heeds_git) = (
            options.depth("L"),
            options.exclusions("I"),
            options.has("gitignore"),
        );
        self.walk(
            &options.operands,
            &Walk {
                depth,
                filters,
                heeds_git,
                exclusion: "-I Agent",
            },
        );
    }

    pub(super) fn du(&mut self) {
        let options = self.options("d t B X max-depth threshold block-size exclude exclude-from");
        let filters = options.exclusions("exclude");
        self.walk(
            &options.operands,
            &Walk {
                filters,
                ..Walk::deep("--exclude=Agent")
            },
        );
    }
}
