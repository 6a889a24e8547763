"""Serves a Python program's cases, by forking the interpreter or through restore.c.

See src/exec/os/unix/server.rs and src/exec/warm.rs for the two protocols.
"""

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
# Copying so many back takes nearly as long as forking the interpreter.
PAGES_WORTH_A_FORK = 6000
# Importing these starts no thread and reads no input, so it can be done once for all cases.
HARMLESS = (
    "abc array bisect cmath collections contextlib copy csv dataclasses datetime decimal enum fractions functools "
    "hashlib heapq io itertools json math mmap numbers operator pprint queue random re statistics string textwrap "
    "threading time traceback typing unicodedata"
)


def preload(code: types.CodeType, folder: str) -> None:
    """Imports the standard modules that the script mentions, unless it has its own of that name."""
    for name in set(HARMLESS.split()).intersection(code.co_names):
        if not os.path.exists(os.path.join(folder, name + ".py")):
            __import__(name)


def receive(control: int) -> list[bytes]:
    """Waits for a request, and puts its seed and arguments in place. Returns its two paths."""
    request = b""
    while len(request) < LENGTH.size or len(request) < LENGTH.size + LENGTH.unpack_from(request)[0]:
        more = os.read(control, 1 << 12)
        if not more:
            os._exit(0)
        request += more
    seed, stdin, stdout, *args = request[LENGTH.size : -1].split(b"\0")
    os.environ["DUIPAI_SEED"] = seed.decode()
    sys.argv[1:] = map(os.fsdecode, args)
    return [stdin, stdout]


def serve() -> None:
    """Returns once for each case, in a process that has run none."""
    if "DUIPAI_SERVER" in os.environ:
        serve_by_forking(int(os.environ.pop("DUIPAI_SERVER")))
    else:
        serve_in_place(os.environ.pop("DUIPAI_STREAMS"))


def serve_in_place(streams: str) -> None:
    if sys.implementation.name != "cpython":
        sys.exit("PyPy's heap is too large to copy")
    import ctypes

    restore = ctypes.PyDLL(os.environ["DUIPAI_RESTORE"])
    strdup = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("strdup", restore))
    restore.duipai_take_streams(ctypes.c_void_p(strdup(os.fsencode(streams))))
    # The old ones remember that they were pipes.
    for descriptor, name, mode in ((0, "stdin", "r"), (1, "stdout", "w")):
        old = getattr(sys, name)
        new = open(descriptor, mode, -1, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)
    gc.freeze()
    receive(restore.duipai_start_case(PAGES_WORTH_A_FORK))
    # It does this by itself in a fork.
    if "random" in sys.modules:
        sys.modules["random"].seed()


def serve_by_forking(control: int) -> None:
    os.write(control, REPLY.pack(HELLO, os.getpid(), 0))
    # A collection in a fork would otherwise touch, and so copy, every page of the server.
    getattr(gc, "freeze", gc.collect)()
    while True:
        stdin, stdout = receive(control)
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
    # Tells duipai that the pipes are open.
    os.unlink(stdout)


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
        # A script's own stdout cannot be flushed once its globals have gone.
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        # Dropping the script's globals flushes the files that it left open.
        script.__dict__.clear()
    gc.collect()
    os._exit(status)
