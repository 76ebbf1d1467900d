//! Every relative link in the manual leads to a file, and its anchor to a heading.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use relative_path::RelativePath;

use super::{pages_in, read};
use crate::scratch::repository;

const INDEX: &str = "docs/README.md";

const PAGES_OUTSIDE_DOCS: [&str; 5] = [
    "README.md",
    "README.zh.md",
    "CONTRIBUTING.md",
    "plugins/README.md",
    "examples/rules/README.md",
];

struct Link {
    /// From the top of the repository.
    path: String,
    anchor: Option<String>,
}

impl Link {
    fn new(page: &str, address: &str) -> Self {
        let mut parts = address.splitn(2, '#');
        let path = match parts.next().unwrap() {
            "" => page.to_owned(),
            file => RelativePath::new(page)
                .join("..")
                .join_normalized(file)
                .into_string(),
        };

        Self {
            path,
            anchor: parts.next().map(str::to_owned),
        }
    }

    fn leads_somewhere(&self) -> bool {
        let has_heading = |anchor| anchors(&self.path).contains(anchor);

        repository(&self.path).exists() && self.anchor.as_ref().is_none_or(has_heading)
    }
}

fn relative_addresses(page: &str) -> Vec<String> {
    let mut addresses = Vec::new();
    for event in Parser::new_ext(&read(page), Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains("://")
        {
            addresses.push(dest_url.into_string());
        }
    }
    addresses
}

fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(&read(page)) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => anchors.push(anchor_of(&heading)),
            _ => {}
        }
    }
    anchors
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    anchor
}

#[test]
fn every_link_leads_somewhere() {
    let mut pages = pages_in("docs");
    pages.extend(PAGES_OUTSIDE_DOCS.map(str::to_owned));

    let mut broken = Vec::new();
    for page in pages {
        for address in relative_addresses(&page) {
            if !Link::new(&page, &address).leads_somewhere() {
                broken.push(format!("{page}: {address}"));
            }
        }
    }

    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    assert!(Link::new(INDEX, "../README.md#install").leads_somewhere());
    assert!(!Link::new(INDEX, "../README.md#no-such-heading").leads_somewhere());
    assert!(!Link::new(INDEX, "no-such-page.md").leads_somewhere());
}

#[test]
fn the_index_names_every_page() {
    let named: Vec<String> = relative_addresses(INDEX)
        .iter()
        .map(|address| Link::new(INDEX, address).path)
        .collect();

    for page in pages_in("docs") {
        assert!(
            page == INDEX || named.contains(&page),
            "add {page} to {INDEX}"
        );
    }
}
