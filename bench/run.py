#!/usr/bin/env python3
"""Time harness beside `find` plus `cat`, and beside agnix if that is on PATH.

It builds the release binary and scratch trees, and prints one Markdown table for each size.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLOOR = ["find", "Agent/skills", "-name", "SKILL.md", "-exec", "cat", "{}", "+"]
NAME = re.compile(rb"(?m)^name:[^\r\n]+")


def samples(folder: Path | None) -> list[tuple[str, bytes]]:
    """The folder name and text of each skill to copy from."""
    if folder:
        found = [(path.parent.name, path.read_bytes()) for path in sorted(folder.rglob("SKILL.md"))]
        return [(name, text) for name, text in found if text.startswith(b"---") and NAME.search(text[:4000])]
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(3, 9))) for _ in range(5000)]

    def prose(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    def skill() -> bytes:
        body = "".join(f"\n## {prose(2)}\n\n{prose(100)}\n" for _ in range(10))
        return f"---\nname: x\ndescription: Use when {prose(30)}.\n---\n{body}".encode()

    return [(chance.choice(words), skill()) for _ in range(1000)]


def plant(project: Path, count: int, skills: list[tuple[str, bytes]]) -> None:
    for number in range(count):
        stem, text = skills[number * 7919 % len(skills)]
        name = f"{re.sub(r'[^a-z0-9]+', '-', stem.lower())[:50].strip('-') or 'skill'}-n{number}"
        (project / "Agent/skills" / name).mkdir()
        (project / "Agent/skills" / name / "SKILL.md").write_bytes(NAME.sub(f"name: {name}".encode(), text, count=1))


def seconds(project: Path, argv: list[str], stdin: bytes = b"") -> float:
    env, quiet = {"PATH": os.environ["PATH"], "HOME": str(project.parent)}, subprocess.DEVNULL
    began = time.perf_counter()
    status = subprocess.run(argv, cwd=project, env=env, input=stdin, stdout=quiet, stderr=quiet).returncode
    if status not in (0, 1):
        raise SystemExit(f"{' '.join(argv)} exited {status}")
    return time.perf_counter() - began


def peak(project: Path, argv: list[str], stdin: bytes) -> str:
    """In MB, by GNU time: our own children's figure would start at this interpreter's size."""
    report = project.parent / "peak"
    if not shutil.which("time"):
        return "-"
    seconds(project, ["time", "--format=%M", f"--output={report}", *argv], stdin)
    return str(round(int(report.read_text().split()[-1]) / 1024))


def row(project: Path, label: str, argv: list[str], floor: list[str], runs: int, stdin: bytes = b"") -> str:
    def prepare() -> None:
        if label.startswith("cold"):
            shutil.rmtree(project / "Agent/.harness/local/cache", ignore_errors=True)
        elif label.endswith("after one edit"):
            with (project / "Agent/skills/coding/SKILL.md").open("a") as skill:
                skill.write("\nOne more line.\n")

    prepare()
    memory, pairs = peak(project, argv, stdin), []
    for _ in range(runs):
        prepare()
        pairs.append((seconds(project, argv, stdin), seconds(project, floor)))
    own, ratio = statistics.median(a for a, _ in pairs), statistics.median(a / b for a, b in pairs)
    return f"| {label} | {own * 1000:.1f} | {ratio:.2f} | {memory} |"


def measure(binary: str, project: Path, runs: int, with_peer: bool) -> None:
    def event(name: str, **fields: object) -> bytes:
        return json.dumps({"session_id": "s", "cwd": str(project), "hook_event_name": name, **fields}).encode()

    hook, call = [binary, "hook", "claude"], {"command": "cd src && cargo test | tail"}
    task = "profile slow database queries"
    cases = [
        ("floor: `find` plus `cat`", FLOOR, FLOOR, runs, b""),
        ("cold `lint`", [binary, "lint", "--json"], FLOOR, runs, b""),
        ("cold `sync --check`", [binary, "sync", "--check"], FLOOR, runs, b""),
        ("warm `sync`", [binary, "sync"], FLOOR, runs, b""),
        ("cold `recall`", [binary, "recall", task], FLOOR, runs, b""),
        ("warm `recall`", [binary, "recall", task], FLOOR, runs, b""),
        ("prompt hook", hook, FLOOR, runs, event("UserPromptSubmit", prompt=task)),
        ("prompt hook after one edit", hook, FLOOR, runs, event("UserPromptSubmit", prompt=task)),
        ("start hook", hook, FLOOR, runs, event("SessionStart", source="startup")),
        ("pre-tool hook, against `true`", hook, ["true"], 100, event("PreToolUse", tool_name="Bash", tool_input=call)),
    ]
    if with_peer:
        cases.append(("agnix", ["unshare", "-rn", "agnix", "--max-files", "0", "Agent/skills"], FLOOR, 1, b""))
    print("| Command | ms | Ratio to the floor | Peak MB |\n|---|--:|--:|--:|")
    for case in cases:
        print(row(project, *case), flush=True)


def given_or_built(binary: Path | None) -> str:
    if not binary:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    return str((binary or ROOT / "target/release/harness").resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=Path, help="a folder of real skills to copy; without it they are generated")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1000, 10_000])
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--binary", type=Path, help="use this one instead of building")
    arguments = parser.parse_args()

    binary = given_or_built(arguments.binary)
    skills = samples(arguments.skills)
    if not skills:
        raise SystemExit(f"{arguments.skills} holds no SKILL.md with a name")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            project = Path(folder).resolve() / "project"
            project.mkdir()
            seconds(project, [binary, "init"])
            plant(project, size, skills)
            seconds(project, [binary, "sync"])
            os.sync()
            time.sleep(0.2)  # A cache distrusts files that were written a moment ago.
            print(f"\n### {size:,} skills\n")
            measure(binary, project, arguments.runs, size <= 10_000 and bool(shutil.which("agnix")))


if __name__ == "__main__":
    main()
