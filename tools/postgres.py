"""A throwaway Postgres on 127.0.0.1 that trusts user postgres. Run as a module, it serves until interrupted."""

import argparse
import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.environments import ROOT

HOST = "127.0.0.1"
SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    "timezone": "UTC",
}


def _installed() -> list[Path]:
    return [server.parent for server in Path("/usr/lib/postgresql").glob("*/bin/postgres")]


def _programs() -> Path:
    # With none installed this adds Debian's. Either way it waits for an installation that is under way.
    subprocess.run([ROOT / "scripts/install-packages", *([] if _installed() else ["postgresql"])], check=True)
    if _installed():
        return max(_installed(), key=lambda programs: float(programs.parent.name))
    if server := shutil.which("postgres"):
        return Path(server).resolve().parent
    raise RuntimeError("Postgres is missing. Install it, and put its `postgres` program on PATH.")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def _becomes_ready(server: subprocess.Popen[bytes], log: Path) -> bool:
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        if "ready to accept connections" in log.read_text():
            return True
        time.sleep(0.05)
    return False


@contextlib.contextmanager
def postgres() -> Iterator[int]:
    """Gives the server's port."""
    programs = _programs()
    with tempfile.TemporaryDirectory(prefix="ods-postgres-") as folder:
        data, log = Path(folder, "data"), Path(folder, "log")
        as_owner: dict[str, Any] = {"cwd": folder, "env": {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            shutil.chown(folder, "postgres")
            as_owner |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        initialise = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *initialise, data], check=True, stdout=subprocess.DEVNULL, **as_owner
        )

        # Another process can take the port between the probe and the server's start.
        for _ in range(3):
            port = _free_port()
            settings = [f"--{name}={value}" for name, value in (SETTINGS | {"port": str(port)}).items()]
            with log.open("wb") as output:
                server = subprocess.Popen(
                    [programs / "postgres", "-D", data, *settings], stdout=output, stderr=output, **as_owner
                )
            try:
                if _becomes_ready(server, log):
                    yield port
                    return
            finally:
                server.send_signal(signal.SIGQUIT)
                server.wait()
        raise RuntimeError(f"Postgres did not start:\n{log.read_text()}")


if __name__ == "__main__":
    argparse.ArgumentParser(description="Serves an empty Postgres until it is stopped.").parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), postgres() as serving:
        print(f"{HOST}:{serving}", flush=True)
        signal.pause()
