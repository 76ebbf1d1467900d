#!/usr/bin/env python3
"""Build the wheel for one platform. On Linux its binary is static, so it runs on every distribution.

It needs Rust and `pip install -r packaging/requirements.txt`.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from crate import PACKAGES, PLATFORMS, ROOT, this_platform


def rust_folder(*question: str) -> Path:
    return Path(subprocess.check_output(["rustc", "--print", *question], text=True).strip())


def has_standard_library(target: str) -> bool:
    return any(rust_folder("target-libdir", "--target", target).glob("libstd-*.rlib"))


def build(target: str, out: Path) -> int:
    command = ["maturin", "build", "--locked", "--profile", "dist", "--target", target, "--out", str(out)]
    environment = dict(os.environ)

    # Zig brings the C compiler for musl. With both tags, pip takes the wheel on glibc and on musl.
    if target.endswith("-musl"):
        command += ["--zig", "--compatibility", "manylinux2014", "musllinux_1_2"]

    # A toolchain that is not rustup's may have only the source of the standard library.
    if not has_standard_library(target):
        if not (rust_folder("sysroot") / "lib/rustlib/src/rust/library").is_dir():
            sys.exit(f"Rust has no standard library for {target}; run `rustup target add {target}`")
        command += ["-Zbuild-std", "--", "-C", "link-self-contained=no"]
        environment["RUSTC_BOOTSTRAP"] = "1"

    return subprocess.call(command, cwd=ROOT / "packaging/wheel", env=environment)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=[known.target for known in PLATFORMS], help="default: this machine's")
    parser.add_argument("--out", type=Path, default=PACKAGES, help="default: target/packages")
    arguments = parser.parse_args()

    for program in ["rustc", "maturin"]:
        if not shutil.which(program):
            sys.exit(f"`{program}` is not on PATH; docs/releasing.md says what to install")

    return build(arguments.target or this_platform().target, arguments.out.resolve())


if __name__ == "__main__":
    sys.exit(main())
