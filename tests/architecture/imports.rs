//! Which module of a crate names which other, read from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, Macro, UseTree, Visibility};

/// The modules that each module uses, by paths such as `text::region`.
pub(crate) type Graph = BTreeMap<String, BTreeSet<String>>;

/// A path as it is written, such as `super`, `plan`, `Plan`.
type Segments = Vec<String>;

/// Leaves out `lib.rs` and `main.rs`, which stand above the floors, and files of tests.
pub(crate) fn of_crate(src: &Path) -> Graph {
    let mut sources = BTreeMap::new();

    for entry in ignore::Walk::new(src) {
        let file = entry.unwrap().into_path();
        let relative = file.strip_prefix(src).unwrap().to_str().unwrap();
        let Some(stem) = relative.strip_suffix(".rs") else {
            continue;
        };

        let module = stem.replace(['/', '\\'], "::");
        let module = module.trim_end_matches("::mod");
        if !["lib", "main"].contains(&module) && !module.ends_with("::tests") {
            sources.insert(module.to_owned(), fs::read_to_string(&file).unwrap());
        }
    }

    of_sources(&sources)
}

pub(crate) fn of_sources(sources: &BTreeMap<String, String>) -> Graph {
    let mut graph = Graph::new();

    for (module, code) in sources {
        let mut collector = PathCollector::default();
        collector.visit_file(&syn::parse_file(code).unwrap());

        let targets = collector
            .paths
            .iter()
            .filter_map(|path| module_named(path, module, sources));
        graph.insert(
            module.clone(),
            targets.filter(|target| target != module).collect(),
        );
    }
    graph
}

/// The module that `path` leads to from `module`. A path into another crate leads to `module`.
fn module_named(
    path: &[String],
    module: &str,
    sources: &BTreeMap<String, String>,
) -> Option<String> {
    let mut absolute: Vec<&str> = module.split("::").collect();
    for segment in path {
        match segment.as_str() {
            "crate" => absolute.clear(),
            "super" => absolute.truncate(absolute.len() - 1),
            "self" => {}
            name => absolute.push(name),
        }
    }

    // The last segments may name an item in the module.
    let mut prefixes = (1..=absolute.len())
        .rev()
        .map(|length| absolute[..length].join("::"));
    prefixes.find(|prefix| sources.contains_key(prefix))
}

#[derive(Default)]
struct PathCollector {
    paths: Vec<Segments>,
}

impl PathCollector {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree) {
        match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.add_use(path, &inner.tree);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_use(path.clone(), item);
                }
                return;
            }
            UseTree::Name(name) => path.push(name.ident.to_string()),
            UseTree::Rename(rename) => path.push(rename.ident.to_string()),
            UseTree::Glob(_) => {}
        }
        self.paths.push(path);
    }

    /// A macro's arguments are not parsed, so any names joined by `::` count as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;

        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    self.add_path(std::mem::replace(&mut path, vec![name.to_string()]))
                }
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
            colons = 0;
        }
        self.add_path(path);
    }

    /// A single name is a variable or an item, even if a module is called the same.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.paths.push(path);
        }
    }
}

impl<'ast> Visit<'ast> for PathCollector {
    fn visit_item_use(&mut self, item: &'ast ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.add_use(Segments::new(), &item.tree);
        }
    }

    fn visit_item_mod(&mut self, item: &'ast ItemMod) {
        if !is_for_tests(&item.attrs) {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        let names = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string());
        self.add_path(names.collect());

        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast Macro) {
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(in crate::lint)` uses nothing.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut lists = attributes
        .iter()
        .filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}
