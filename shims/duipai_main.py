"""Runs a user's script as `python SCRIPT ARGS...` would, once or for each case of a server.

usage: duipai_main.py generator|traced|other FOLDER SCRIPT [ARG...]
"""

from __future__ import annotations

import os
import sys
import types

import duipai_io


def load(path: str) -> types.CodeType:
    with open(path, "rb") as source:
        return compile(source.read(), path, "exec", dont_inherit=True)


def execute(code: types.CodeType, module: types.ModuleType) -> int:
    """Runs the script as the main module, and returns its exit code."""
    sys.modules["__main__"] = module
    try:
        exec(code, module.__dict__)  # noqa: S102
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        # The first frame is this one, which the user has never seen.
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return 0


def main() -> None:
    role, folder, script = sys.argv[1:4]
    del sys.argv[:3]
    serving = "DUIPAI_SERVER" in os.environ or "DUIPAI_STREAMS" in os.environ
    if serving:
        import duipai_server
    if role == "generator":
        import duipai_tape

        duipai_tape.follow_seed()
    if role == "traced":
        import duipai_trace
    sys.path[0] = folder
    code = duipai_trace.load(script) if role == "traced" else load(script)
    module = types.ModuleType("__main__")
    module.__file__ = script
    module.__dict__["__builtins__"] = sys.modules["builtins"]
    # The two frames of this file should not count against the script.
    sys.setrecursionlimit(sys.getrecursionlimit() + 3)

    if role == "generator" and "datetime" in code.co_names:
        duipai_tape.follow_seed_in_datetime()
    if serving:
        duipai_server.preload(code, folder)
        duipai_server.serve()
    if role == "generator":
        duipai_tape.start()
    if role == "traced":
        duipai_trace.start()
    duipai_io.start(folder if role == "generator" else None)
    status = execute(code, module)
    if serving:
        duipai_server.leave(status, module)
    sys.exit(status)


main()
