//! `init`, adding, renaming, removing and `undo`.

mod built_ins;
mod found;
mod init;
mod language;
mod personas;
mod skill_set;
mod skill_set_bytes;
mod skills;

use serde_json::json;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, repository};

const BOOT_CHAIN: [&str; 7] = [
    "Quest.md",
    "Agent/BOOT.md",
    "Agent/INDEX.md",
    "Agent/RULES.md",
    "Agent/memory/INDEX.md",
    MEM,
    SKILLS_INDEX,
];

/// What an agent reads to boot, counted by a real tokeniser.
pub(crate) fn boot_tokens(project: &Scratch) -> usize {
    BOOT_CHAIN
        .iter()
        .map(|path| tokens(&project.read(path)))
        .sum()
}

fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton()
        .encode_ordinary(text)
        .len()
}

#[test]
fn a_new_tree_boots_in_few_tokens() {
    for flags in ["--lang en", "--lang zh", "--template minimal"] {
        let project = Scratch::init(flags);

        let read = boot_tokens(&project);
        let sent = tokens(&project.context("SessionStart", json!({ "source": "startup" })));

        println!("{flags}: {read} tokens in the files, {sent} from the hook");
        assert!(read < 1200 && sent < 1200, "{flags}");
    }
}

#[test]
fn the_token_estimate_is_within_15_percent_of_o200k() {
    let russian = "Перед началом работы прочитай правила проекта и выбери подходящий навык. \
        Не просматривай каталоги целиком: все нужные файлы перечислены в указателе. \
        Если тесты не проходят, сначала найди причину, а потом исправляй код.\n";
    let mut samples = vec![russian.repeat(5)];
    for path in [
        "README.md",
        "README.zh.md",
        "templates/default/files.zh/Agent/RULES.md",
    ] {
        samples.push(std::fs::read_to_string(repository(path)).unwrap());
    }
    let project = Scratch::empty();

    for text in samples {
        project.write("sample.md", &text);

        let report = project.json("handoff check sample.md");

        let ratio = report["tokens"].as_f64().unwrap() / tokens(&text) as f64;
        let title = text.lines().next().unwrap();
        assert!((0.85..=1.15).contains(&ratio), "{ratio} for {title}");
    }
}
