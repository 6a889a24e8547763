"""A fork server for Python programs. See src/exec/os/unix/server.rs for the protocol."""

from __future__ import annotations

import atexit
import gc
import os
import struct
import sys
import types

HELLO = 0x6475697061690001
REPLY = struct.Struct("=qqq")
LENGTH = struct.Struct("=I")
# Importing these starts no thread and reads no input, so it can be done once for all forks.
# `random` reseeds itself in each.
HARMLESS = (
    "array bisect collections copy dataclasses decimal enum fractions functools heapq io itertools json math "
    "operator queue random re statistics string threading time typing"
)


def preload(code: types.CodeType, folder: str) -> None:
    """Imports the standard modules that the script mentions, unless it has its own of that name."""
    for name in set(HARMLESS.split()).intersection(code.co_names):
        if not os.path.exists(os.path.join(folder, name + ".py")):
            __import__(name)


def receive(control: int) -> list[bytes]:
    request = b""
    while len(request) < LENGTH.size or len(request) < LENGTH.size + LENGTH.unpack_from(request)[0]:
        more = os.read(control, 1 << 16)
        if not more:
            os._exit(0)
        request += more
    return request[LENGTH.size : -1].split(b"\0")


def serve() -> None:
    """Returns only in a forked copy, which is ready to run one case."""
    control = int(os.environ.pop("DUIPAI_SERVER"))
    os.write(control, REPLY.pack(HELLO, os.getpid(), 0))
    # A collection in a fork would otherwise touch, and so copy, every page of the server.
    getattr(gc, "freeze", gc.collect)()
    while True:
        seed, stdin, stdout, *args = receive(control)
        os.environ["DUIPAI_SEED"] = seed.decode()
        sys.argv[1:] = map(os.fsdecode, args)
        child = os.fork()
        if child == 0:
            os.close(control)
            os.setpgid(0, 0)
            if stdin:
                connect(stdin, stdout)
            return
        _, status, used = os.wait4(child, 0)
        os.write(control, REPLY.pack(status, int((used.ru_utime + used.ru_stime) * 1e6), used.ru_maxrss))


def connect(stdin: bytes, stdout: bytes) -> None:
    for stream, path, flags in ((0, stdin, os.O_RDONLY), (1, stdout, os.O_WRONLY)):
        # Opening a pipe would wait for its other end, which may have been closed already.
        opened = os.open(path, flags | os.O_NONBLOCK)
        os.set_blocking(opened, True)
        os.dup2(opened, stream)
        os.close(opened)


def leave(status: int, script: types.ModuleType) -> None:
    """Does the parts of the interpreter's exit that a program can notice. The rest would take most of a case."""
    threading = sys.modules.get("threading")
    if threading:
        threading._shutdown()
    atexit._run_exitfuncs()
    for _ in range(2):
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            try:
                if stream:
                    stream.flush()
            except (OSError, ValueError, AttributeError):
                pass
        # Dropping the script's globals flushes the files that it left open.
        script.__dict__.clear()
    gc.collect()
    os._exit(status)
