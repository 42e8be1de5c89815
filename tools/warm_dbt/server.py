"""Runs in dbt's own environment. For each call it forks a dbt, and reports how that ends."""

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
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

from tools.warm_dbt import rehearsal, warming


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


@dataclass
class _Call:
    client: socket.socket
    dbt: int  # A descriptor, which unlike an id cannot pass to another process.
    is_abandoned: bool = False

    def relay_signal(self) -> None:
        number = b""
        with contextlib.suppress(OSError):
            number = self.client.recv(1)
        self.is_abandoned = not number
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self.dbt, number[0] if number else signal.SIGKILL)

    def report_end(self) -> None:
        ended = os.waitid(os.P_PIDFD, self.dbt, os.WEXITED)
        assert ended is not None
        os.close(self.dbt)
        status = ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
        with self.client, contextlib.suppress(OSError):
            self.client.sendall(status.to_bytes(4, signed=True))


def _start(listener: socket.socket, others: list[_Call]) -> _Call:
    client = listener.accept()[0]
    size, descriptors, _, _ = socket.recv_fds(client, 4, 3)
    call = client.recv(int.from_bytes(size), socket.MSG_WAITALL)
    if (dbt := os.fork()) == 0:
        status = 1
        try:
            for inherited in (listener, client, *(other.client for other in others)):
                inherited.close()
            _become_the_caller(call, descriptors)
            status = _run_dbt()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)
    for descriptor in descriptors:
        os.close(descriptor)
    return _Call(client, os.pidfd_open(dbt))


def _answer_calls(listener: socket.socket) -> None:
    calls: list[_Call] = []
    while True:
        clients = [call.client.fileno() for call in calls if not call.is_abandoned]
        watched = [sys.stdin.fileno(), listener.fileno(), *clients, *(call.dbt for call in calls)]
        ready = select.select(watched, [], [])[0]
        if sys.stdin.fileno() in ready:
            return
        for call in calls.copy():
            if call.dbt in ready:
                call.report_end()
                calls.remove(call)
            elif call.client.fileno() in ready:
                call.relay_signal()
        if listener.fileno() in ready:
            calls.append(_start(listener, calls))


def serve(folder: Path) -> None:
    sys.path.remove(os.getcwd())
    gc.disable()
    warming.warm(folder / "templates")
    rehearsal.rehearse(folder / "rehearsal")
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("Warming dbt started a thread, which a fork would lose")
    # Collecting would leave holes in many pages, each of which a fork would fill, and so copy.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()

    (folder / "socket").unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(folder / "socket"))
    (folder / "socket").chmod(0o600)
    listener.listen()
    print("ready", flush=True)
    _answer_calls(listener)
    os._exit(0)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
