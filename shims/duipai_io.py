"""Sees which files a script opens and which commands it starts. See src/toolchain/file_io.rs for the rules."""

from __future__ import annotations

import builtins
import io
import os
import sys

# Importing `typing` would cost more than most programs do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOG = ".duipai-opened"
STDIN_ONLY = ".duipai-stdin-only"
DATA_WORDS = {"in", "inp", "input", "out", "output", "ans"}
LIBRARIES = tuple(os.path.normcase(os.path.join(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix))
ROLE = os.environ.get("DUIPAI_ROLE")

real_open = builtins.open
written: list[Any] = []
# A script may leave this one with `os.chdir`.
private_folder = ""
# Nothing is written below this one.
protected_folder: str | None = None


def note(kind: str, name: str) -> None:
    with real_open(os.path.join(private_folder, LOG), "ab") as log:
        log.write(os.fsencode(f"{kind} {name}\n"))


def copy_input_to(name: str) -> None:
    """Stdin stays where it was. A pipe cannot be copied, and then there is no such file."""
    with real_open(0, "rb", buffering=0, closefd=False) as stdin:
        if stdin.seekable():
            position = stdin.tell()
            stdin.seek(0)
            with real_open(name, "wb") as copy:
                copy.write(stdin.readall())
            stdin.seek(position)


def is_protected(path: str) -> bool:
    return protected_folder is not None and os.path.abspath(path).startswith(os.path.join(protected_folder, ""))


def is_named_for_data(name: str) -> bool:
    words = "".join(letter if letter.isalpha() else " " for letter in name.lower()).split()
    return not DATA_WORDS.isdisjoint(words)


def is_left_outside(path: str, name: str, writes: bool) -> bool:
    """Whether a path into a folder that exists may be a table's or a log's."""
    if is_named_for_data(name):
        return False
    is_its_own = writes or os.path.exists(os.path.join(private_folder, name))
    if os.path.isabs(path):
        return not (is_its_own and is_protected(path))
    return not is_its_own and os.path.exists(path)


def placed(path: str, writes: bool) -> str:
    """The path to open instead."""
    name = path.replace("\\", "/").replace(":", "/").rpartition("/")[2]
    if not name or path.startswith((".duipai", "/dev/", "/proc/")):
        return path
    has_moved = os.getcwd() != private_folder
    if not os.path.isdir(path[: -len(name)] or "."):
        path = name
    elif os.path.isabs(path) or has_moved:
        if is_left_outside(path, name, writes):
            if not writes and os.path.exists(path):
                note("x", path)
            return path
        path = name
    elif ".." in path:
        path = name
    placed = os.path.join(private_folder, path) if has_moved else path
    if writes:
        note("w", path)
    elif not os.path.exists(placed):
        note("r", path)
        has_stdin_only = os.path.exists(os.path.join(private_folder, STDIN_ONLY))
        is_a_switch = name.startswith(".") and not is_named_for_data(name)
        if ROLE == "reader" and not is_a_switch and not has_stdin_only:
            copy_input_to(placed)
    return placed


def observed_open(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    caller = os.path.normcase(sys._getframe(1).f_code.co_filename)
    # A library may look for files of its own, unless it is one that only opens the script's.
    is_library = caller.startswith((*LIBRARIES, "<")) and not any(name in caller for name in ("pathlib", "fileinput", "codecs"))
    if isinstance(file, int) or is_library:
        return real_open(file, mode, *args, **kwargs)
    writes = "r" not in mode
    opened = real_open(placed(os.fsdecode(file), writes), mode, *args, **kwargs)
    if writes and ROLE == "driver":
        written.append(opened)
    return opened


def skip_command(*_: Any, **__: Any) -> int:
    """A driver starts nothing, and is done once it has written an input."""
    if written:
        for file in written:
            file.close()
        sys.exit(0)
    return 0


def refuse_command(*_: Any, **__: Any) -> None:
    skip_command()
    sys.exit("it starts another program before it has written an input to a file")


def start(protected: str | None) -> None:
    global private_folder, protected_folder
    private_folder, protected_folder = os.getcwd(), protected
    patches: list[tuple[object, str, object]] = [(builtins, "open", observed_open), (io, "open", observed_open)]
    if ROLE == "driver":
        import subprocess

        patches += [(os, "system", skip_command), (os, "popen", refuse_command), (subprocess, "Popen", refuse_command)]
    for owner, name, patch in patches:
        setattr(owner, name, patch)
