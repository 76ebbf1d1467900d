//! The manual: its transcripts are real, and its links lead somewhere.

mod links;
mod replay;
mod transcripts;

use std::fs;

use crate::scratch::repository;

/// The Markdown files in a folder of this repository and below it, by their paths from the top.
fn pages_in(folder: &str) -> Vec<String> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(repository(folder)).unwrap() {
        let name = entry.unwrap().file_name();
        let path = format!("{folder}/{}", name.display());

        if repository(&path).is_dir() {
            pages.extend(pages_in(&path));
        } else if path.ends_with(".md") {
            pages.push(path);
        }
    }
    pages
}

fn read(page: &str) -> String {
    fs::read_to_string(repository(page)).unwrap()
}
