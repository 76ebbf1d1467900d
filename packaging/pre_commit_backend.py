"""The build backend by which `pip install .` gives the pre-commit framework a `harness`.

Without Rust, the result only depends on the wheel of this version. With Rust it holds a build of this
very commit, which serves the commits that no wheel was released for.
"""

import base64
import hashlib
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from crate import NAME, ROOT, VERSION, WHEEL_NAME

STEM = f"{WHEEL_NAME}_pre_commit-{VERSION}"
METADATA = f"Metadata-Version: 2.1\nName: {NAME}-pre-commit\nVersion: {VERSION}\n"
WHEEL = "Wheel-Version: 1.0\nGenerator: pre_commit_backend\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
EXECUTABLE_FILE = 0o100755


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    if shutil.which("cargo"):
        files = compiled_scripts()
        metadata = METADATA
    else:
        files = {}
        metadata = f"{METADATA}Requires-Dist: {NAME}=={VERSION}\n"

    files[f"{STEM}.dist-info/METADATA"] = metadata.encode()
    files[f"{STEM}.dist-info/WHEEL"] = WHEEL.encode()

    wheel = Path(wheel_directory, f"{STEM}-py3-none-any.whl")
    write_wheel(wheel, files)
    return wheel.name


def compiled_scripts() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cargo", "install", "--locked", "--path", ROOT, "--root", folder], check=True)
        return {f"{STEM}.data/scripts/{path.name}": path.read_bytes() for path in Path(folder, "bin").iterdir()}


def write_wheel(wheel: Path, files: dict[str, bytes]) -> None:
    record_name = f"{STEM}.dist-info/RECORD"
    record = f"{record_name},,\n"

    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = EXECUTABLE_FILE << 16
            archive.writestr(entry, content)

            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            record += f"{name},sha256={digest},{len(content)}\n"

        archive.writestr(record_name, record)
