"""A `dbt` that starts at once, because a server has done its imports and forks for each call.

Unlike fresh processes, a server's calls share one hash seed, so they order a set of strings alike.
"""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tools.environments import ROOT, programs_of
from tools.warm_dbt.clock import days_ahead


def _lay_out(folder: Path, real_programs: Path) -> None:
    """Makes the folder a virtual environment with the real one's packages, and the client as its dbt."""
    programs = folder / "bin"
    programs.mkdir(parents=True, exist_ok=True)
    shutil.copy(real_programs.parent / "pyvenv.cfg", folder)
    python = (real_programs / "python").resolve()
    links = {
        folder / "lib": real_programs.parent / "lib",
        folder / "real-dbt": real_programs / "dbt",
        programs / "python": python,
    }
    for link, target in links.items():
        link.unlink(missing_ok=True)
        link.symlink_to(target)
    (programs / "dbt").write_text(f"#!{python} -IS\n{Path(__file__).with_name('client.py').read_text()}")
    (programs / "dbt").chmod(0o755)


@contextlib.contextmanager
def warm_dbt(folder: Path, environment: str = "dbt-1.11", *, moves_clock: bool = False) -> Iterator[Path]:
    """Gives a bin folder with `dbt` and `python`. The folder holds a socket, so its path must be short.

    With `moves_clock` it also serves calls that are made with `days_ahead`, which otherwise start a real dbt.
    """
    real_programs = programs_of(environment)
    _lay_out(folder, real_programs)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    if moves_clock:
        inherited |= days_ahead(0)
    (folder / "preloaded").write_text(inherited.get("LD_PRELOAD", ""))
    # Leaving the block closes the server's stdin, which stops it. So does this process's death.
    with subprocess.Popen(
        [real_programs / "python", "-m", "tools.warm_dbt.server", folder.resolve()],
        cwd=ROOT,
        env=inherited | {"DO_NOT_TRACK": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as server:
        if server.stdout is None or server.stdout.readline() != b"ready\n":
            raise RuntimeError("The warm dbt server did not start")
        yield folder / "bin"
