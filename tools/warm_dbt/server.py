"""Runs in dbt's own environment. For each call it forks a supervisor, which forks dbt."""

import atexit
import contextlib
import gc
import marshal
import os
import select
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

from tools.warm_dbt import warming


def _become_the_caller(call: bytes, descriptors: list[int]) -> None:
    sys.argv, folder, environment, umask = marshal.loads(call)
    for standard, received in enumerate(descriptors):
        os.dup2(received, standard)
        os.close(received)
    os.chdir(folder)
    os.umask(umask)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    tempfile.tempdir = None
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdout.reconfigure(line_buffering=os.isatty(1))  # type: ignore[union-attr]


def _run_dbt() -> int:
    try:
        warming.run_afresh()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    finally:
        # What the interpreter does as it exits, short of freeing every module.
        atexit._run_exitfuncs()
        warming.close_databases()
        sys.stdout.flush()
    return 0


def _relay_signals(client: socket.socket, dbt: int) -> None:
    with contextlib.suppress(OSError):
        while number := client.recv(1):
            os.kill(dbt, number[0])
    with contextlib.suppress(ProcessLookupError):
        os.kill(dbt, signal.SIGKILL)


def _supervise(client: socket.socket) -> int:
    """Returns in both the supervisor and dbt, with that process's exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    size, descriptors, _, _ = socket.recv_fds(client, 4, 3)
    call = client.recv(int.from_bytes(size), socket.MSG_WAITALL)
    dbt = os.fork()
    if dbt == 0:
        client.close()
        _become_the_caller(call, descriptors)
        return _run_dbt()
    for descriptor in descriptors:
        os.close(descriptor)
    threading.Thread(target=_relay_signals, args=(client, dbt), daemon=True).start()
    # Left unreaped, so that its id cannot pass to another process while signals are relayed.
    ended = os.waitid(os.P_PID, dbt, os.WEXITED | os.WNOWAIT)
    assert ended is not None
    status = ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
    with contextlib.suppress(OSError):
        client.sendall(status.to_bytes(4, signed=True))
        client.shutdown(socket.SHUT_RDWR)
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join()
    os.waitpid(dbt, 0)
    return 0


def serve(folder: Path) -> None:
    sys.path.remove(os.getcwd())
    gc.disable()
    warming.warm(folder / "templates")
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("Warming dbt started a thread, which a fork would lose")
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    (folder / "socket").unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(folder / "socket"))
    (folder / "socket").chmod(0o600)
    listener.listen()
    print("ready", flush=True)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                status = 1
                try:
                    listener.close()
                    status = _supervise(client)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(status)
    os._exit(0)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
