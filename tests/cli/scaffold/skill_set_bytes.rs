//! What `skill set` makes of frontmatter in each style, byte for byte.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const PATH: &str = "Agent/skills/s/SKILL.md";

/// Each case is the frontmatter before and after, and is run with both line endings.
#[track_caller]
fn check(flags: &str, cases: &[(&str, &str)]) {
    let project = Scratch::init("");

    for ending in ["\n", "\r\n"] {
        let file = |yaml| format!("---\nname: s\n{yaml}\n---\nBody").replace('\n', ending);
        for (before, after) in cases {
            project.write(PATH, file(before));
            project.ok(&format!("skill set s {flags}"));
            assert_eq!(project.read(PATH), file(after));
        }
    }
}

#[test]
fn a_description_is_replaced_in_its_place() {
    check(
        "-d New",
        &[
            (
                "description:   旧  # why\nx: 'y'",
                "description:   New  # why\nx: 'y'",
            ),
            ("description: \"a\n  # b\" # c", "description: \"New\" # c"),
            ("'description': 'a'", "'description': 'New'"),
            (
                "description: # c\n  a\n\n  b\n  # d",
                "description: # c\n  New\n  # d",
            ),
            (
                "description: >- # c\n    a\n\n    b\n\nx: y",
                "description: >- # c\n    New\n\nx: y",
            ),
            (
                "description: | # c\n  a\n  # b\n\n# d\nx: y",
                "description: New # c\n\n# d\nx: y",
            ),
            ("description: >\nx: y", "description: New\nx: y"),
            ("description: # c\nx: y", "description: New # c\nx: y"),
            (
                "description: # c\n- a\n- b\nx: y",
                "description: New # c\nx: y",
            ),
            ("x: &a b\ndescription: *a", "x: &a b\ndescription: New"),
            ("x: y", "x: y\ndescription: New"),
        ],
    );
}

#[test]
fn slips_that_are_read_as_meant_stay_as_they_are() {
    check(
        "-d New -t c",
        &[
            (
                "description: Use when: a\ntriggers: b",
                "description: \"New\"\ntriggers: b, c",
            ),
            (
                "x: a: b\nDescription：旧\ntriggers: [b]",
                "x: a: b\nDescription：New\ntriggers: [b, c]",
            ),
        ],
    );
}

#[test]
fn a_trigger_joins_the_list_that_is_there() {
    check(
        "-t c",
        &[
            ("triggers: [a,b] # d", "triggers: [a,b,c] # d"),
            (
                "triggers: [\n  \"a\",\n  \"b\",\n]",
                "triggers: [\n  \"a\",\n  \"b\",\n  \"c\",\n]",
            ),
            ("triggers: []", "triggers: [c]"),
            ("triggers:", "triggers: c"),
            (
                "triggers:\n- 'a' # d\n# e\nx: y",
                "triggers:\n- 'a' # d\n- 'c'\n# e\nx: y",
            ),
            ("triggers: 甲、乙", "triggers: 甲、乙、c"),
            ("triggers: a, b; d", "triggers: a, b; d; c"),
            (
                "triggers: |\n  a\n  b\nx: y",
                "triggers: |\n  a\n  b\n  c\nx: y",
            ),
            ("trigger: a, b # d", "trigger: [\"a, b\", c] # d"),
            ("trigger:\n  - a", "trigger:\n  - a\n  - c"),
            (
                "metadata:\n hermes:\n  triggers: [a]",
                "metadata:\n hermes:\n  triggers: [a, c]",
            ),
        ],
    );
}

#[test]
fn a_new_key_goes_under_metadata() {
    check(
        "-c ops",
        &[
            ("x: |\n  y", "x: |\n  y\nmetadata:\n  category: ops"),
            (
                "x: |+\n  y\n\nz: a",
                "x: |+\n  y\n\nz: a\nmetadata:\n  category: ops",
            ),
            (
                "metadata:\n    a: b # c\nx: y",
                "metadata:\n    a: b # c\n    category: ops\nx: y",
            ),
            (
                "metadata:\n  a: |+\n    b\n",
                "metadata:\n  category: ops\n  a: |+\n    b\n",
            ),
            ("metadata: ~ # c", "metadata: # c\n  category: ops"),
            ("metadata:\nx: y", "metadata:\n  category: ops\nx: y"),
            (
                "metadata: {\"a\": 1}",
                "metadata: {\"a\": 1, \"category\": \"ops\"}",
            ),
        ],
    );
}

#[test]
fn a_category_is_changed_where_it_is_kept() {
    check(
        "-c ops",
        &[
            ("category: a # b", "category: ops # b"),
            (
                "metadata: {hermes: {category: a}}",
                "metadata: {hermes: {category: ops}}",
            ),
        ],
    );
}

#[test]
fn an_empty_category_takes_the_key_out() {
    check(
        "-c ''",
        &[("category: a\nx: y\nmetadata:\n  category: b", "x: y")],
    );
}

#[test]
fn a_trigger_is_removed_wherever_it_is() {
    check(
        "--remove-trigger a",
        &[
            ("triggers: [a, b, A]", "triggers: [b]"),
            ("triggers:\n  - a # c\n  - b", "triggers:\n  # c\n  - b"),
            ("triggers: b, a, c # d", "triggers: b, c # d"),
            ("trigger: a\nx: y\nmetadata:\n  triggers:\n    - a", "x: y"),
            ("metadata: {triggers: [a], x: y}", "metadata: {x: y}"),
        ],
    );
}

#[test]
fn values_stay_text_in_every_style() {
    let project = Scratch::init("");
    let styles = [
        "description: a\ntriggers: [a]",
        "description: |-\n  a\ntriggers:\n- 'a'",
    ];

    for value in [
        "a: b #c",
        "it's \"x\"",
        "a\n---\nb",
        "yes",
        "123",
        "- a",
        "发布, [x]?",
    ] {
        for style in styles {
            project.write(PATH, format!("---\n{style}\n---\n"));
            let quoted = shlex::try_quote(value).unwrap();

            project.ok(&format!("skill set s -d {quoted} -t {quoted}"));

            let text = project.read(PATH);
            let read: Value = serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap();
            let triggers = ["a", &value.replace('\n', " ")];
            assert_eq!(read, json!({ "description": value, "triggers": triggers }));
        }
    }
}

#[test]
fn missing_or_empty_frontmatter_is_filled() {
    let project = Scratch::init("");

    for (before, after) in [
        ("Ships.", "---\nname: s\ndescription: New\n---\nShips."),
        ("---\n---", "---\ndescription: New\n---"),
        ("---\n# c\n---\n", "---\n# c\ndescription: New\n---\n"),
    ] {
        project.write(PATH, before);
        project.ok("skill set s -d New");
        assert_eq!(project.read(PATH), after);
    }
}

#[test]
fn the_encoding_stays() {
    let project = Scratch::init("");
    let file = |text: &str| {
        format!("---\nname: s\ndescription: {text}\n---\n发布到测试环境之前，先运行全部测试。\n")
    };
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| encoding_rs::GBK.encode(text).0.into_owned(),
    ];

    for encode in encodings {
        project.write(PATH, encode(&file("部署服务的时候使用")));
        project.ok("skill set s -d 上线的时候使用");
        assert_eq!(project.bytes(PATH), encode(&file("上线的时候使用")));
    }
}
