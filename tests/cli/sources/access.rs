//! Fetching with the user's own settings and credentials, and without asking or waiting.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::forge::{self, REPOSITORY, REVIEW};
use crate::scratch::{Scratch, has, lacks, slashed};

const TOKEN: &str = "canary-5521";
const SIGN_IN: &str = "HTTP/1.1 401 No\r\nWWW-Authenticate: Basic realm=\"ours\"\r\n\
                       Content-Length: 0\r\nConnection: close\r\n\r\n";

/// The host and port of a server that asks everyone to sign in.
fn locked_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();

    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request = BufReader::new(&stream).lines().map_while(Result::ok);
            request.take_while(|line| !line.is_empty()).for_each(drop);
            let _ = stream.write_all(SIGN_IN.as_bytes());
        }
    });
    address
}

/// Git runs this script in place of ssh.
fn with_ssh(script: &str) -> Scratch {
    let mut project = forge::project();
    project.env.insert("GIT_ALLOW_PROTOCOL", "ssh".into());
    project.script("../ssh", &format!("#!/bin/sh\n{script}\n"));
    project.sh("git config core.sshCommand ../ssh; git config ssh.variant simple");
    project
}

/// What a terminal shows of this command.
#[cfg(target_os = "linux")]
fn on_terminal(project: &Scratch, line: &str) -> String {
    let line = format!("TERM=xterm harness {line}");

    project
        .call("script", &["-qec", &line, "/dev/null"], "")
        .said
}

#[test]
fn the_projects_own_settings_apply() {
    let project = forge::project();
    forge::redirect(&project, "--local", "https://mirror.test/", "github.com/");

    project.ok("add-skill review --from https://mirror.test/acme/skills");

    has(project.read(REVIEW), "First.");
}

#[test]
fn settings_that_are_included_for_the_project_apply() {
    let project = forge::project();
    forge::redirect(
        &project,
        "--file ../work.config",
        "https://mirror.test/",
        "github.com/",
    );
    let root = slashed(&project.root);
    let condition = format!("[includeIf \"gitdir:{root}/\"]\npath = {root}/../work.config\n");
    project.append("../home/.gitconfig", &condition);

    project.ok("add-skill review --from https://mirror.test/acme/skills");

    has(project.read(REVIEW), "First.");
}

#[test]
fn settings_in_variables_apply_beside_the_projects() {
    let mut project = forge::project();
    project.sh("git config http.lowSpeedTime 9; git config --global safe.bareRepository explicit");
    let forge = project.root.with_file_name("forge");
    project.env.extend([
        ("GIT_CONFIG_COUNT", "1".to_owned()),
        (
            "GIT_CONFIG_KEY_0",
            format!("url.file://{}/github.com/.insteadOf", slashed(&forge)),
        ),
        ("GIT_CONFIG_VALUE_0", "https://mirror.test/".to_owned()),
    ]);

    project.ok("add-skill review --from https://mirror.test/acme/skills");

    has(project.read(REVIEW), "First.");
}

#[test]
#[cfg_attr(wine, ignore = "Wine's shell can't talk both ways, as ssh must")]
fn the_users_ssh_command_is_used_and_the_login_is_kept() {
    let project = with_ssh(&format!(
        "[ $1 = alice@git.test ] && exec git upload-pack {REPOSITORY}"
    ));
    project.ok("add-skill review --from alice@git.test:kit.git");
    forge::publish(&project, REPOSITORY, "Second.");

    project.ok("skill update");

    has(project.read(REVIEW), "Second.");
}

#[test]
#[cfg_attr(wine, ignore = "the git that we build for Wine has no HTTP")]
fn the_users_credential_helper_is_asked_once() {
    let project = Scratch::init("");
    project.sh("git config --global credential.helper '!echo >> ../asked'");

    project.refuses(&format!("add-skill --from http://{}/kit", locked_server()));

    assert_eq!(project.read("../asked"), "get\n");
}

#[test]
#[cfg_attr(wine, ignore = "Wine's shell can't talk both ways, as ssh must")]
fn only_one_commit_is_fetched() {
    let project = with_ssh(&format!("tee ../request | git upload-pack {REPOSITORY}"));

    project.ok("add-skill review --from git.test:kit");

    has(project.read("../request"), "deepen 1");
}

#[test]
fn a_token_is_neither_stored_nor_printed() {
    let mut project = forge::project();
    project.env.insert("HARNESS_LOG", "debug".into());
    forge::publish_pack(&project, REPOSITORY, "team", "default");

    for start in [
        "https://TOKEN@",
        "https://me:TOKEN@",
        "git://TOKEN@",
        "ssh://git:TOKEN@",
    ] {
        let start = start.replace("TOKEN", TOKEN);
        forge::redirect(&project, "--global", &start, "");
        forge::redirect(&project, "--global", "ssh://git@", "");
        let address = format!("{start}github.com/acme/skills?token={TOKEN}");

        lacks(
            project.ok(&format!("--json add-skill review --from {address}")),
            TOKEN,
        );
        lacks(
            project.ok(&format!("--json init new --template {address}#:team")),
            TOKEN,
        );
        lacks(
            project.refuses(&format!("--json add-skill --from {address}#v9:..")),
            TOKEN,
        );
        assert_eq!(project.sh(&format!("grep -rl {TOKEN} . || true")), "");

        project.ok("undo");
        project.sh("rm -r new");
    }
}

#[test]
fn a_token_in_a_pack_does_not_reach_the_project() {
    let project = forge::project();
    forge::redirect(&project, "--global", &format!("https://{TOKEN}@"), "");
    forge::borrow_review(&project, &format!("https://{TOKEN}@github.com/acme/skills"));

    lacks(project.ok("--json init new --template ../pack"), TOKEN);
    lacks(project.run("template check ../pack").said, TOKEN);

    assert_eq!(project.sh(&format!("grep -rl {TOKEN} . || true")), "");
}

#[test]
fn a_token_in_an_old_record_is_not_shown() {
    let project = forge::project();
    project.ok("add-skill review --from acme/skills");
    project.replace(
        forge::RECORD,
        "acme/skills",
        &format!("acme/skills?token={TOKEN}"),
    );
    forge::publish(&project, REPOSITORY, "Second.");

    lacks(project.ok("--json skill list"), TOKEN);
    project.ok("skill update");

    lacks(project.read(forge::RECORD), TOKEN);
    has(project.read(REVIEW), "Second.");
}

#[test]
#[cfg_attr(wine, ignore = "the git that we build for Wine has no HTTP")]
fn git_does_not_repeat_a_token() {
    let mut project = Scratch::init("");
    project.env.insert("HARNESS_LOG", "debug".into());
    let server = locked_server();
    project.sh(&format!(
        "git config url.http://{TOKEN}@{server}/.insteadOf https://github.com/"
    ));

    for address in [&format!("http://{TOKEN}@{server}/kit"), "acme/skills"] {
        let said = project.refuses(&format!("add-skill --from {address}"));

        has(&said, "could not read Password");
        lacks(&said, TOKEN);
    }
}

#[test]
#[cfg_attr(wine, ignore = "the git that we build for Wine has no HTTP")]
fn a_silent_server_is_given_up() {
    let project = Scratch::init("");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    project.sh("git config harness.fetchTimeout 1");

    let said = project.refuses(&format!(
        "add-skill --from http://{}/kit",
        listener.local_addr().unwrap()
    ));

    has(&said, "no answer for 1 second");
    has(&said, "harness.fetchTimeout");
}

#[test]
#[cfg(target_os = "linux")]
fn no_password_is_asked_for_on_a_terminal() {
    let project = Scratch::init("");

    let said = on_terminal(
        &project,
        &format!("add-skill --from http://{}/kit", locked_server()),
    );

    has(&said, "terminal prompts disabled");
    has(&said, "credential helper");
}

#[test]
#[cfg(target_os = "linux")]
fn ssh_finds_no_terminal_to_ask_on() {
    let project = with_ssh("(: </dev/tty) || echo no terminal >&2; exit 255");

    let said = on_terminal(&project, "add-skill --from git@git.test:kit");

    has(&said, "no terminal");
    has(&said, "ssh-add");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_how_far_a_fetch_has_come() {
    let project = with_ssh("printf 'Receiving objects:  45%% (9/20)\\r' >&2; sleep 2");

    has(
        on_terminal(&project, "add-skill --from git@git.test:kit"),
        "45% (9/20)",
    );
}
