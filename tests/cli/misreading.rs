//! Files that are easily read as something that they are not.

use serde_json::json;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, column, has, lacks};

const MANUAL: &str = "---\nname: wipe\ndescription: Use when wiping staging databases.\n\
                      disable-model-invocation: true\n---\nWipe.\n";

/// A project with the skill `wipe`, which only people may call. It is not synced yet.
fn project_with_manual_skill() -> Scratch {
    let project = Scratch::init("");
    project.write("Agent/skills/wipe/SKILL.md", MANUAL);
    project
}

#[test]
fn a_date_followed_by_words_is_kept() {
    let project = Scratch::init("");
    project.append(
        MEM,
        "\n### MEM-001\n- Content: Use it\n- Date: 2026-08-03 (see summary)\n",
    );

    assert_eq!(
        column(&project.json("memory list")["entries"], "date"),
        ["2026-08-03"]
    );
}

#[test]
fn a_file_whose_name_starts_like_a_url_is_a_local_link() {
    let project = Scratch::init("");
    project.append(
        "Agent/skills/coding/SKILL.md",
        "\nSee [the notes](http-notes.md).\n",
    );

    has(project.run("lint").said, "`http-notes.md` leads to");
}

#[test]
fn a_skill_template_copied_by_hand_is_indexed_by_its_folder_alone() {
    for blank in ["{{ name }}", "{{name}}", "'{{ name }}'"] {
        let project = Scratch::init("");
        let template = project.read("Agent/templates/skill_template.md");
        project.write(
            "Agent/skills/deploy/SKILL.md",
            template.replace("{{ name }}", blank),
        );

        let said = project.ok("sync");

        has(said, "deploy/SKILL.md: the template's");
        has(project.read(SKILLS_INDEX), "- [deploy](deploy/SKILL.md)\n");
    }
}

#[test]
fn a_memory_template_copied_by_hand_is_indexed_by_its_folder_alone() {
    let project = Scratch::init("");
    project.write(
        "Agent/memory/writer/MEM.md",
        project.read("Agent/templates/memory_template.md"),
    );

    let said = project.ok("sync");

    has(said, "writer/MEM.md: the template's");
    has(
        project.read("Agent/memory/INDEX.md"),
        "- [writer](writer/MEM.md)\n",
    );
}

#[test]
fn a_description_may_speak_of_braces() {
    let project = Scratch::init("");
    project.skill(
        "Agent/skills/actions",
        "Use for ${{ secrets.X }} in workflows.",
        "",
    );

    let said = project.ok("sync");

    lacks(said, "template");
    has(project.read(SKILLS_INDEX), "${{ secrets.X }}");
}

#[test]
fn sync_names_a_manual_skill() {
    let project = project_with_manual_skill();

    has(project.ok("sync"), "`disable-model-invocation`: wipe");
}

#[test]
fn the_boot_does_not_offer_a_manual_skill() {
    let project = project_with_manual_skill();
    project.ok("sync");

    let boot = project.ok("boot");

    lacks(&boot, "wipe/");
    lacks(&boot, "wiping");
}

#[test]
fn the_prompt_hook_does_not_offer_a_manual_skill() {
    let project = project_with_manual_skill();
    project.ok("sync");

    let prompt = json!({ "prompt": "wiping staging databases is next" });
    let context = project.context("UserPromptSubmit", prompt);

    lacks(context, "wipe");
}

#[test]
fn route_does_not_offer_a_manual_skill() {
    let project = project_with_manual_skill();
    project.ok("sync");

    lacks(project.ok("route 'wiping staging databases'"), "wipe/");
}

#[test]
fn skill_list_marks_a_manual_skill() {
    let project = project_with_manual_skill();
    project.ok("sync");

    has(project.ok("skill list"), "manual");
}

#[test]
fn a_manual_skill_passes_a_strict_lint() {
    let project = project_with_manual_skill();
    project.ok("sync");

    project.ok("lint --strict");
}

#[test]
fn an_agent_can_look_up_a_manual_skill_that_the_user_names() {
    let project = project_with_manual_skill();

    project.ok("sync");

    has(project.read(SKILLS_INDEX), "(INDEX.d/p-manual_0.md)");
    has(
        project.read("Agent/skills/INDEX.d/p-manual_0.md"),
        "- [wipe](../wipe/SKILL.md)\n",
    );
}
