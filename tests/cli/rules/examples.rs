//! The rules in `examples/rules`.

use crate::scratch::{Scratch, has, repository, slashed};

fn with_example(name: &str) -> Scratch {
    let project = Scratch::init("");
    let file = repository(&format!("examples/rules/{name}.md"));

    project.ok(&format!("add-rule {name} --file '{}'", slashed(&file)));
    project.ok("lint --strict");
    project.begins("startup");
    project
}

#[test]
fn package_manager() {
    let project = with_example("package-manager");

    has(
        project.runs("cd web && npm i left-pad").refusal(),
        "pnpm add",
    );
    project.writes("pnpm-lock.yaml", "x").refusal();
    project.runs("pnpm install && npm view left-pad").context();
}

#[test]
fn generated_code() {
    let project = with_example("generated-code");

    has(
        project.writes("src/generated/api.ts", "x").refusal(),
        "generator",
    );
    project.runs("echo x >> generated/api.ts").refusal();
    project.runs("cat src/generated/api.ts").context();
}

#[test]
fn migrations() {
    let project = with_example("migrations");
    let path = "db/migrations/2.sql";

    has(project.reads("db/migrations/1.sql").context(), "backfill");
    project.writes(path, "DROP TABLE users;").refusal();
    project
        .writes(path, "ALTER TABLE users ADD age int;")
        .context();
}

#[test]
fn force_push() {
    let project = with_example("force-push");

    has(project.runs("git push -f origin main").refusal(), "erase");
    project.runs("git push origin main --force").refusal();
    project.runs("git push --force-with-lease").context();
}

#[test]
fn tests_before_stopping() {
    let project = with_example("tests-before-stopping");

    project.reads("src/a.ts");
    project.writes("src/a.ts", "x").context();

    has(project.stops(), "pnpm test");
}
