//! Finding and reading the rules of given folders. The repository is never walked.

use std::collections::HashMap;
use std::path::Path;

use super::client_rule::{Activation, ClientRule};
use super::formats::{Header, PLACES, Place, Shape};
use super::header::RuleHeader;
use super::imports;
use crate::model::layout;
use crate::model::rule::{Rule, client_text};
use crate::project::rules::{StampedFile, files_below};
use crate::project::snapshot::Snapshot;
use crate::project::tree::FileKind;
use crate::project::{cache, namespaces, root};
use crate::text::paths;

/// Folders of other people's code, or of copies. What lies there is no rule of the user's.
const NOT_THE_USERS: [&str; 17] = [
    ".git",
    ".venv",
    ".yarn",
    ".terraform",
    "Pods",
    "bower_components",
    "dist",
    "node_modules",
    "site-packages",
    "target",
    "third-party",
    "third_party",
    "thirdparty",
    "vendor",
    "vendored",
    "venv",
    "_deps",
];
/// Gemini CLI's limit, which is the highest.
const MOST_IMPORT_HOPS: usize = 5;
const MOST_IMPORTS: usize = 64;

/// The work tree that the code lies in.
pub(crate) struct Repository<'a> {
    pub snapshot: &'a Snapshot<'a>,
    /// Absolute.
    top: String,
    /// The project's folder, from the top.
    pub project: String,
}

impl<'a> Repository<'a> {
    /// Without git, the project's folder is the top. A home folder's rules are for no one project.
    pub(crate) fn around(snapshot: &'a Snapshot<'a>) -> Self {
        let top = root::repository_top(snapshot.work_root, snapshot.environment);
        let top = paths::from_native(top.unwrap_or(snapshot.work_root));
        let work_root = paths::from_native(snapshot.work_root);
        let project = paths::below(&work_root, &top)
            .unwrap_or_default()
            .to_owned();

        Self {
            snapshot,
            top,
            project,
        }
    }

    /// The rules of the project's folder, of `folders`, and of all above them, the outermost first.
    pub(crate) fn rules_down_to<'f>(
        &'f self,
        folders: impl Iterator<Item = &'f str>,
    ) -> Vec<ClientRule> {
        let mut searched: Vec<&str> = folders
            .chain([self.project.as_str()])
            .flat_map(paths::ancestors)
            .chain([""])
            .collect();
        searched.sort_unstable();
        searched.dedup();

        let mut rules: Vec<ClientRule> = searched
            .into_iter()
            .filter(|folder| self.is_the_users(folder))
            .flat_map(|folder| self.rules_of(folder))
            .collect();

        self.add_imported(&mut rules);
        rules
    }

    /// The project's folder, and each above it up to the top.
    pub(in crate::clients) fn project_and_above(&self) -> impl Iterator<Item = &str> {
        paths::ancestors(&self.project).chain([""])
    }

    /// What a rule pulls in besides other rules, such as a manifest or a schema.
    pub(crate) fn attachments_of(&self, rule: &ClientRule, source: &str) -> Vec<String> {
        let mut attached = imports::attachments(rule, source);
        attached.retain(|path| self.holds_users_file(path));
        attached
    }

    pub(crate) fn top(&self) -> &Path {
        Path::new(&self.top)
    }

    /// The file that `path` leads to through any links. `None` if that is not in the repository.
    pub(crate) fn real_path(&self, path: &str) -> Option<String> {
        let file = self.absolute(path);
        let file = self.skill_behind_stand_in(&file).unwrap_or(file);

        let real = self.snapshot.tree.real_path(&file)?;
        self.relative(&real).map(str::to_owned)
    }

    /// A stand-in counts as the link that it replaces.
    fn skill_behind_stand_in(&self, file: &str) -> Option<String> {
        if !self.snapshot.config.skills.link || paths::file_name(file) != layout::SKILL_FILE {
            return None;
        }

        let folder = namespaces::stood_in_for(self.snapshot.tree, paths::parent(file))?;
        Some(paths::child(&folder, layout::SKILL_FILE))
    }

    /// Like [`Self::real_path`], but from the project's folder. A link that leads out stays as it is.
    pub(crate) fn real_in_project(&self, path: &str) -> String {
        let real = self.real_path(path);
        paths::relative(&self.project, real.as_deref().unwrap_or(path))
    }

    /// Whether there is a file at `path` that is neither the harness's nor other people's.
    pub(in crate::clients) fn holds_users_file(&self, path: &str) -> bool {
        self.is_the_users(path) && self.snapshot.tree.is_file(&self.absolute(path))
    }

    pub(crate) fn absolute(&self, path: &str) -> String {
        paths::child(&self.top, path)
    }

    /// An absolute path from the top, if it lies in the repository.
    pub(crate) fn relative<'p>(&self, absolute: &'p str) -> Option<&'p str> {
        paths::below(absolute, &self.top)
    }

    /// The harness's own files reach the agent by the boot and the indexes.
    fn is_the_users(&self, path: &str) -> bool {
        let below_project = paths::below(path, &self.project);
        if below_project.is_some_and(layout::is_of_tree) {
            return false;
        }

        let mut names = below_project.unwrap_or(path).split('/');
        paths::is_within(&self.project, path) || !names.any(|name| NOT_THE_USERS.contains(&name))
    }

    fn rules_of(&self, folder: &str) -> Vec<ClientRule> {
        let is_nested = !paths::is_within(&self.project, folder);
        let mut files = Vec::new();
        let mut place_of: HashMap<String, &Place> = HashMap::new();

        for place in PLACES.iter().filter(|place| place.nests || !is_nested) {
            let successor = place.format.replaced_by();
            if place_of
                .values()
                .any(|found| Some(found.format) == successor)
            {
                continue;
            }

            for file in self.files_at(folder, place) {
                place_of.insert(file.path.clone(), place);
                files.push(file);
            }
        }
        if files.is_empty() {
            return Vec::new();
        }

        let cache_name = format!("client-rules-{:016x}", cache::key_of(&(&self.top, folder)));
        self.snapshot.read_each(&cache_name, &files, |absolute| {
            Some(self.read(self.relative(absolute)?, folder, place_of.get(absolute)?))
        })
    }

    /// With absolute paths.
    fn files_at(&self, folder: &str, place: &Place) -> Vec<StampedFile> {
        let tree = self.snapshot.tree;
        let path = self.absolute(&paths::child(folder, place.path));
        let Ok(meta) = tree.meta(&path) else {
            return Vec::new();
        };

        match (place.shape, meta.kind) {
            (Shape::File | Shape::FileOrFolder(_), FileKind::File) => vec![StampedFile {
                path,
                stamp: meta.stamp,
            }],
            (Shape::Folder(_) | Shape::FileOrFolder(_), FileKind::Folder) => {
                let listed = self
                    .check_links(&path)
                    .and_then(|()| files_below(tree, &path).map_err(|cause| cause.to_string()));
                let mut files = listed
                    .inspect_err(|cause| log::debug!("{path}: {cause}"))
                    .unwrap_or_default();

                files.retain(|file| {
                    place.holds(paths::below(&file.path, &path).unwrap_or_default())
                });
                files
            }
            _ => Vec::new(),
        }
    }

    fn read(&self, path: &str, folder: &str, place: &Place) -> ClientRule {
        let loaded = self.load(path);
        let text = loaded.as_deref().unwrap_or_default();
        let header = RuleHeader { text, folder };

        let mut rule = ClientRule {
            format: place.format,
            path: path.to_owned(),
            folder: folder.to_owned(),
            description: String::new(),
            activation: header.activation(place.header),
            digest: None,
            imports: Vec::new(),
            imported_by: None,
            fault: loaded.as_ref().err().cloned(),
        };
        if place.header != Header::None {
            rule.description = header.description();
        }

        take_text(&mut rule, text);
        rule
    }

    /// The text of a file, or why it is not read.
    pub(crate) fn load(&self, path: &str) -> Result<String, String> {
        let absolute = self.absolute(path);
        self.check_links(&absolute)?;

        let document = self.snapshot.tree.load(&absolute);
        Ok(document.map_err(|cause| cause.to_string())?.text)
    }

    /// A link that came with a clone must not bring this machine's files before a model.
    pub(crate) fn check_links(&self, absolute: &str) -> Result<(), String> {
        let real = self.snapshot.tree.real_path(absolute).unwrap_or_default();
        let is_shared = self.relative(&real).is_some_and(|path| {
            !paths::is_environment_file(path) && !path.split('/').any(|name| name == ".git")
        });

        if is_shared {
            Ok(())
        } else {
            Err("it links to something outside the repository's files; copy the text in".into())
        }
    }

    /// An imported file is a rule too, with the scope of the one that imports it.
    fn add_imported(&self, rules: &mut Vec<ClientRule>) {
        // In a monorepo, each package may have a CLAUDE.md that imports its AGENTS.md.
        let most = 2 * rules.len() + MOST_IMPORTS;
        let mut importers = 0..rules.len();

        for _ in 0..MOST_IMPORT_HOPS {
            for index in importers.clone() {
                for target in rules[index].imports.clone() {
                    if rules.len() < most
                        && let Some(rule) = self.imported(&target, &rules[index], rules)
                    {
                        rules.push(rule);
                    }
                }
            }
            importers = importers.end..rules.len();
        }
    }

    fn imported(&self, path: &str, by: &ClientRule, known: &[ClientRule]) -> Option<ClientRule> {
        let is_repeated = known
            .iter()
            .any(|rule| rule.path == path && rule.entry_path() == by.entry_path());
        if is_repeated || by.activation == Activation::Manual || !self.is_the_users(path) {
            return None;
        }

        let mut rule = ClientRule {
            path: path.to_owned(),
            description: String::new(),
            imported_by: Some(by.entry_path().to_owned()),
            ..by.clone()
        };
        match known.iter().find(|rule| rule.path == path) {
            Some(read) => {
                rule.digest = read.digest;
                rule.imports.clone_from(&read.imports);
            }
            None => take_text(&mut rule, &self.load(path).ok()?),
        }
        Some(rule)
    }
}

fn take_text(rule: &mut ClientRule, source: &str) {
    let text = client_text(source, &rule.description);
    rule.digest = (!text.is_empty()).then(|| Rule::digest_of(&text));

    if rule.format.has_imports() {
        rule.imports = imports::of(&rule.path, source);
    }
}
