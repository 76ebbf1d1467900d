//! Packs, `upgrade`, skills from elsewhere and `uninstall`.

use serde_json::json;

use crate::scratch::{MEM, Scratch, column, has};

const REVIEW: &str = "Agent/skills/review/SKILL.md";
const SOURCE: &str = "../pack/files/Agent/skills/review/SKILL.md.tera";

fn with_pack() -> Scratch {
    let project = Scratch::empty();
    project.ok("template new ../pack");
    project
}

#[test]
fn a_pack_comes_from_a_ref_and_subfolder_with_typed_variables_and_rendered_paths() {
    let project = with_pack();
    project.append(
        "../pack/pack.toml",
        "[variables.ci]\ndefault = false\n[variables.db]\nchoices = [\"pg\", \"lite\"]\n",
    );
    project.script(
        "../pack/files/{% if ci %}ci{% endif %}/{{ db }}.sh",
        "${{ kept }}",
    );
    project.sh("mkdir ../repo; mv ../pack ../repo; cd ../repo; git init -q; git add -A; git commit -qm one; git tag v1; git rm -rq pack; git commit -qm two");
    let source = format!(
        "--template file://{}/../repo#v1:pack",
        project.root.display()
    );
    has(project.refuses(&format!("init {source}")), "--var db=");
    has(
        project.refuses(&format!("init {source} --var db=x")),
        "pg, lite",
    );
    project.ok(&format!("init {source} --var db=pg --var ci=yes"));
    assert_eq!(project.sh("test -x ci/pg.sh; cat ci/pg.sh"), "${{ kept }}");
    assert_eq!(
        (
            &project.json("template which ci/pg.sh")["layer"],
            &project.json("template which Quest.md")["layer"]
        ),
        (&json!("pack"), &json!("default"))
    );
    project.ok("upgrade --var ci=no");
    assert!(!project.exists("ci"));
}

#[test]
fn check_finds_a_fault_that_only_one_choice_shows() {
    let project = with_pack();
    project.ok("template new ../copy --from default");
    project.sh("harness template check ../pack --strict; harness template check ../copy --strict");
    project.append("../pack/pack.toml", "choices = [\"core\", \"web\"]\n");
    project.append(SOURCE, "{% if team == \"web\" %}{{ teem }}{% endif %}");
    project.write("../pack/files.zh/Agent/x.md.tera", "\n\n{% if %}");
    let said = project.exits(1, "template check ../pack");
    ["SKILL.md.tera:10:", "teem", "files.zh/Agent/x.md.tera:3:"]
        .iter()
        .for_each(|part| has(&said, part));
}

#[test]
fn a_hostile_pack_is_refused_with_nothing_written() {
    for (plant, cause) in [
        ("ln -s /etc/passwd files/leak", "leaves the source"),
        ("mkdir -p files/.git; touch files/.git/config", ".git"),
        ("touch 'files/{{ \"..\" }}'", "out of the project"),
        (
            "sed 's/\"default\"/\".\"/' pack.toml > p; mv p pack.toml",
            "cycle",
        ),
        (
            "dd if=/dev/null of=files/big bs=1048576 seek=65 2>/dev/null",
            "64 MiB",
        ),
        (
            "echo '{{ get_env(name=\"HOME\") }}' > files/x.tera",
            "get_env",
        ),
        (
            "echo '{% for a in range(end=90000) %}{% for b in range(end=90000) %}{% endfor %}{% endfor %}' > files/x.tera",
            "limit",
        ),
    ] {
        let project = with_pack();
        project.sh(&format!("cd ../pack; {plant}"));
        has(project.refuses("init --template ../pack"), cause);
        assert!(!project.exists("Agent"));
    }
    for source in [
        "--template=--upload-pack=x",
        "--template 'file:///x#--upload-pack=x'",
        "--template 'ext::touch made'",
    ] {
        Scratch::empty().refuses(&format!("init {source}"));
    }
}

#[test]
fn upgrade_merges_spares_and_marks() {
    let project = with_pack();
    project.ok("init --template ../pack --var team=web");
    project.write(
        REVIEW,
        project
            .read(REVIEW)
            .replace("1. Read", "1. Skim")
            .replace('\n', "\r\n"),
    );
    project.ok("skill remove research --yes");
    project.replace(SOURCE, "3. Report", "3. List");
    for path in [
        "Quest.md",
        MEM,
        "Agent/skills/research/new.md",
        "Agent/RULES.md",
    ] {
        project.write(&format!("../pack/files/{path}"), "Never list Agent/.\n");
    }
    let spared = [project.read("Quest.md"), project.read(MEM)];
    project.ok("upgrade");
    ["1. Skim", "web team.\r\n3. List"]
        .iter()
        .for_each(|part| has(project.read(REVIEW), part));
    assert_eq!(
        (
            [project.read("Quest.md"), project.read(MEM)],
            project.exists("Agent/skills/research")
        ),
        (spared, false)
    );
    assert_eq!(project.read("Agent/RULES.md"), "Never list Agent/.\n");
    let before = project.files();
    project.replace(SOURCE, "1. Read", "1. Study");
    has(project.exits(1, "upgrade"), REVIEW);
    has(project.exits(1, "lint"), "merge-conflict");
    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn installed_skills_are_recorded_updated_and_compared() {
    let project = Scratch::init("");
    project.skill(
        "../source/skills/coding",
        "Theirs.",
        "One.\n\nTwo.\n\nThree.\n",
    );
    project.skill("../source/skills/other", "Other.", "");
    project.sh(
        "cd ../source; echo 'MIT License' > LICENSE; git init -q; git add -A; git commit -qm one",
    );
    let from = format!("--from file://{}/../source", project.root.display());
    has(project.refuses(&format!("add-skill {from}")), "--all");
    has(project.refuses(&format!("add-skill --all {from}")), "--as");
    project.ok(&format!("add-skill coding --as theirs {from}"));
    ["MIT License", "commit = ", "sha256:"]
        .iter()
        .for_each(|it| {
            has(
                project.read("Agent/.harness/sources/theirs/source.toml"),
                it,
            )
        });
    project.ok("skill rename theirs other");
    project.sh("mkdir -p .claude/skills; cp -r Agent/skills/test Agent/skills/planning .claude/skills; echo x >> .claude/skills/test/SKILL.md");
    project.skill(".claude/skills/zed", "Zed.", "");
    assert_eq!(
        column(&project.json("skill copies")["copies"], "status"),
        ["same", "drifted", "unknown"]
    );
    project.replace("Agent/skills/other/SKILL.md", "One.", "Mine.");
    project.ok("skill update --check");
    project.sh("cd ../source; echo Four. >> skills/coding/SKILL.md; git commit -qam two");
    project.exits(1, "skill update --check");
    project.ok("skill update");
    assert_eq!(
        project.json("skill show other")["body"],
        "Mine.\n\nTwo.\n\nThree.\nFour.\n"
    );
}

#[test]
fn uninstall_restores_the_project_and_keeps_the_users_text_ignored() {
    let project = Scratch::empty();
    project.write("AGENTS.md", "Ours");
    let before = project.files();
    project.sh("harness init --connect claude,codex,gemini,opencode,cursor,copilot,git; harness connect --link-skills");
    has(project.refuses("uninstall"), "undo history");
    project.sh("harness uninstall --yes; harness uninstall --yes");
    assert_eq!(
        (
            project.files(),
            project
                .sh("ls -A . .git/hooks | grep -v sample | xargs")
                .as_str()
        ),
        (before, ".: .git AGENTS.md .git/hooks:\n")
    );
    project.ok("init");
    project.append(MEM, "Mine.\n");
    assert_eq!(project.json("uninstall --yes")["kept"], json!([MEM]));
    project.sh("git check-ignore Agent/memory/coder/MEM.md");
}

#[test]
fn our_regions_and_line_endings_cause_no_conflict_and_no_change() {
    let project = with_pack();
    project.write("../pack/files/.gitignore", "target/\n");
    project.write("../pack/files/notes.txt", "1\n2\n3\n4\n5\n");
    project.script("../pack/files/run.sh", "#!/bin/sh\r\necho a\r\n");
    project.ok("init --template ../pack");
    project.write("notes.txt", "one\n2\r\n3\n4\n5\n");
    project.replace(
        "Agent/harness.toml",
        "language = \"en\"",
        "language = \"zh\"",
    );
    project.append("../pack/files/.gitignore", "dist/\n");
    project.replace("../pack/files/notes.txt", "5", "five");
    project.write("../pack/files/run.sh", "#!/bin/sh\necho b\n");
    project.ok("upgrade");
    has(
        project.read(".gitignore"),
        "target/\ndist/\n\n# harness:begin ignore\n",
    );
    assert_eq!(project.read("notes.txt"), "one\n2\r\n3\n4\nfive\n");
    assert_eq!(project.sh("./run.sh"), "b\n");
}

#[test]
fn a_pack_never_displaces_the_users_file_or_skill_and_says_so() {
    let project = with_pack();
    project.write("../pack/files/Makefile", "theirs\n");
    project.write("Makefile", "mine\n");
    has(
        project.ok("init --template ../pack"),
        "Makefile: the pack has this file too",
    );
    project.ok("add-skill deploy -c ops -d Mine");
    project.skill("../pack/files/Agent/skills/deploy", "Theirs", "");
    has(project.ok("upgrade"), "Agent/skills/deploy: left out");
    assert_eq!(project.json("skill show deploy")["description"], "Mine");
}

#[test]
fn a_misspelled_variable_is_found_in_a_condition_too() {
    let project = with_pack();
    project.write(
        "../pack/files/a.txt.tera",
        "{% if extra is defined %}{% endif %}\n{% if dockr %}x{% endif %}",
    );
    let said = project.exits(1, "template check ../pack");
    has(&said, "a.txt.tera:2:7: `dockr` is not defined");
    has(&said, "1 error");
}

#[test]
fn uninstall_spares_empty_files_and_lines_that_were_put_among_ours() {
    let project = Scratch::empty();
    project.write("AGENTS.md", "");
    project.ok("init");
    project.replace(".gitignore", "/Agent/\n", "/Agent/\n.env\n");
    project.ok("uninstall --yes");
    assert_eq!(
        json!(project.files()),
        json!({ ".gitignore": ".env\n", "AGENTS.md": "" })
    );
}
