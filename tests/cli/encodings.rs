//! Files in other encodings than UTF-8.

use crate::scratch::{MEM, Scratch, has};

const GERMAN: &str = "\nDie Größe ändert sich täglich; prüfe die Einträge für März.\n";
const CHINESE: &str = "\n先打标签，然后等待流水线完成。\n";

fn project_with_memory_in(encoding: &'static encoding_rs::Encoding, text: &str) -> Scratch {
    let project = Scratch::init("");
    project.write(MEM, encoding.encode(&(project.read(MEM) + text)).0);
    project
}

#[test]
fn text_that_the_encoding_lacks_is_refused_with_the_conversion() {
    let project = project_with_memory_in(encoding_rs::WINDOWS_1252, GERMAN);

    let said = project.refuses(&Scratch::remembering("金额用整数存"));

    has(
        &said,
        "MEM.md: it seems to be saved as windows-1252, which has no `金`",
    );
    has(&said, "iconv -f windows-1252 -t UTF-8");
}

#[test]
fn a_memory_in_gbk_takes_chinese_and_stays_gbk() {
    let project = project_with_memory_in(encoding_rs::GBK, CHINESE);

    project.ok(&Scratch::remembering("金额用整数存"));

    let bytes = project.bytes(MEM);
    let text = encoding_rs::GBK.decode(&bytes).0;
    has(&text, CHINESE);
    has(&text, "金额用整数存");
}

#[test]
fn a_file_that_would_not_come_back_is_delivered_but_never_rewritten() {
    let project = project_with_memory_in(encoding_rs::GBK, CHINESE);
    project.write(MEM, [&project.bytes(MEM)[..], b"\xA2\xE3\n"].concat());

    has(project.ok("boot"), "流水线完成");
    has(
        project.refuses(&Scratch::remembering("Use cents")),
        "byte for byte",
    );
}

#[test]
fn one_accented_letter_is_enough_to_follow_a_rename() {
    let project = Scratch::init("");
    project.write(
        "docs/guide.md",
        b"See [it](../Agent/skills/coding/SKILL.md), caf\xE9.\n",
    );

    project.ok("skill rename coding build");

    assert_eq!(
        project.bytes("docs/guide.md"),
        b"See [it](../Agent/skills/build/SKILL.md), caf\xE9.\n"
    );
}
