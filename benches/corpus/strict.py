"""What the validators share: a reader that allows only single spaces and LF line ends."""

import re
import sys

unread = sys.stdin.buffer.read().decode("latin-1").split("\n")[::-1]


def need(holds, otherwise):
    if not holds:
        sys.exit(otherwise)


def line():
    need(len(unread) > 1, "a line or its line end is missing")
    return unread.pop()


def num(word, low, high):
    need(re.fullmatch("0|-?[1-9][0-9]{0,18}", word), f"{word[:30]!r} is not an integer")
    need(low <= int(word) <= high, f"{word} is outside {low}..{high}")
    return int(word)


def ints(count, low, high):
    words = line().split(" ")
    need(len(words) == count, f"a line has {len(words)} numbers, not {count}")
    return [num(word, low, high) for word in words]


def end():
    need(unread == [""], "the input goes on after its end")
