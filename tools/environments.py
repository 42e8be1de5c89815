"""One virtual environment under .tools/ for each file in requirements/."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A distribution builds its Python with profile feedback. dbt is a fifth faster on it than on one from pyenv.
PYTHON = os.environ.get("ODS_PYTHON") or shutil.which("python3", path=os.defpath) or sys.executable
INSTALLER = "uv"


def _requirements(file: Path) -> list[str]:
    lines = file.read_text().splitlines()
    included = [file.parent / line.removeprefix("-r ") for line in lines if line.startswith("-r ")]
    own = [line for line in lines if not line.startswith("-r ")]
    return [line for other in included for line in _requirements(other)] + own


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def _install(name: str, folder: Path, wanted: list[str]) -> None:
    if name == INSTALLER:
        _run(PYTHON, "-m", "venv", "--clear", folder)
        _run(folder / "bin/pip", "install", "--quiet", *wanted)
        return
    _run(PYTHON, "-m", "venv", "--clear", "--without-pip", folder)
    _run(programs_of(INSTALLER) / "uv", "pip", "install", "--quiet", "--python", folder, *wanted)
    # uv compiles nothing, so a module is compiled when it is first used, even where that is turned off.
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "keep-bytecode.pth").write_text("import sys; sys.dont_write_bytecode = False\n")


def programs_of(name: str) -> Path:
    """Returns the environment's bin folder, installing it first if it is missing or out of date."""
    folder = ROOT / ".tools" / name
    wanted = _requirements(ROOT / "requirements" / f"{name}.txt")
    stamp = folder / "installed.txt"
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text().splitlines() != wanted:
            print(f"Installing {' '.join(wanted)} into {folder}", file=sys.stderr, flush=True)
            _install(name, folder, wanted)
            stamp.write_text("\n".join(wanted))
    return folder / "bin"


if __name__ == "__main__":
    print(programs_of(sys.argv[1]))
