"""Installed as bin/dbt. Hands this call to the server, and ends as the forked dbt ends."""

import marshal
import os
import signal
import socket
import sys

# These act while Python starts or dbt is imported, which is too early for a fork.
NEED_A_FRESH_PROCESS = (
    "PYTHONPATH",
    "PYTHONHASHSEED",
    "DBT_MACRO_DEBUGGING",
    "DBT_PACKAGE_HUB_URL",
)


def main() -> int:
    folder = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    with open(f"{folder}/preloaded") as preloaded:
        has_other_libraries = os.environ.get("LD_PRELOAD", "") != preloaded.read()
    if has_other_libraries or any(os.environ.get(name) for name in NEED_A_FRESH_PROCESS):
        os.execv(f"{folder}/real-dbt", sys.argv)

    server = socket.socket(socket.AF_UNIX)
    try:
        server.connect(f"{folder}/socket")
    except OSError as error:
        sys.exit(f"No warm dbt is serving {folder}: {error}")
    call = marshal.dumps((sys.argv, os.getcwd(), dict(os.environ), os.umask(0)))
    socket.send_fds(server, [len(call).to_bytes(4)], [0, 1, 2])
    server.sendall(call)
    signal.signal(signal.SIGINT, lambda number, _: server.send(bytes([number])))

    reply = server.recv(4, socket.MSG_WAITALL)
    if not reply:
        sys.exit("The warm dbt server went away")
    status = int.from_bytes(reply, signed=True)
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status


if __name__ == "__main__":
    sys.exit(main())
