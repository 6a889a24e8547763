"""For Python generators: makes the clock follow the case's seed, and puts `random`'s draws on a tape.

See src/toolchain/tape.rs for the two files.
"""

from __future__ import annotations

import atexit
import os
import random
import sys
import time
import types

# Importing `typing` would cost more than most generators do.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GIVEN = ".duipai-given"
MADE = ".duipai-made"
# How many of the script's frames name a lane: enough to see past a helper or two.
FRAMES = 3
# A lane that has run out gives its simplest value this often, then noise, so that rejection loops end.
SIMPLE_DRAWS = 16
FRACTION_STEPS = 1 << 53
MAX_VALUE = (1 << 63) - 1
# Set once the script has been seen to seed from something that cannot be made to follow the seed.
RESEEDS = "DUIPAI_RESEEDS" in os.environ

real_seed = random.Random.seed
real_bits = random.Random.getrandbits
real_fraction = random.Random.random


class Entropy:
    """Stands in for every clock and source of entropy."""

    def __init__(self) -> None:
        self.state = 0
        self.nanos = 0

    def word(self) -> int:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        return self.state ^ self.state >> 29

    def now(self) -> int:
        # Each look takes a millisecond, so that a loop which waits for the clock ends.
        self.nanos += 1_000_000
        return self.nanos

    def data(self, count: int) -> bytes:
        return bytes(self.word() >> 56 for _ in range(count))


entropy = Entropy()


def rebind(*names: str) -> None:
    """`random.seed` and its kind were bound to the module's own instance before the class was patched."""
    for name in names:
        setattr(random, name, getattr(vars(random)["_inst"], name))


def follow_seed() -> None:
    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, entropy.word() if a is None or RESEEDS else a, version)

    patches: list[tuple[object, str, object]] = [
        (random.Random, "seed", seed),
        (os, "urandom", entropy.data),
        (random, "_urandom", entropy.data),
    ]
    for clock in ("time", "perf_counter", "monotonic", "process_time"):
        patches += [(time, clock, lambda: entropy.now() / 1e9), (time, clock + "_ns", entropy.now)]
    for owner, name, patch in patches:
        setattr(owner, name, patch)
    rebind("seed")


def follow_seed_in_datetime() -> None:
    """Its class is built in and cannot be patched, so a subclass takes its place."""
    import datetime

    def now(kind: Any, tz: Any = None) -> Any:
        return kind.fromtimestamp(entropy.now() / 1e9, tz)

    methods = {name: classmethod(now) for name in ("now", "utcnow", "today")}
    vars(datetime)["datetime"] = type("datetime", (datetime.datetime,), methods)


def start() -> None:
    """Called once a case, just before the script."""
    entropy.state = int(os.environ.get("DUIPAI_SEED", "0"))
    entropy.word()
    entropy.nanos = entropy.word() % (2 * 10**18)
    random.seed()
    process = 2 + entropy.nanos % 4_000_000
    os.getpid = lambda: process
    if os.access(GIVEN, os.F_OK):
        Tape().install()


class Tape:
    def __init__(self) -> None:
        with open(GIVEN, "rb") as given:
            mode, *numbers = given.read().split()
        self.replaying = mode == b"replay"
        self.lanes: dict[int, list[int]] = {}
        for at in range(len(numbers) - 2, -1, -2):
            self.lanes.setdefault(int(numbers[at]), []).append(int(numbers[at + 1]))
        self.spent: dict[int, int] = {}
        self.max_draws = 20_000 + 2 * len(numbers) if self.replaying else 1 << 22
        self.made: list[str] = []
        # While set, draws pass through: the library is working out what it would have given.
        self.paused = False
        self.path = os.path.abspath(MADE)

    def call_site(self) -> int:
        lane, frames = 0, 0
        frame: types.FrameType | None = sys._getframe(2)
        while frame and frames < FRAMES:
            if frame.f_globals is not globals() and frame.f_globals is not vars(random):
                lane = (lane * 1_000_003 + frame.f_code.co_firstlineno * 65_537 + frame.f_lasti) % MAX_VALUE
                frames += 1
            frame = frame.f_back
        return lane

    def draw(self, high: int, natural: int) -> int:
        """A draw in 0..high, where `natural` is what the generator would have got by itself."""
        if self.paused or high > MAX_VALUE:
            return natural
        if len(self.made) == self.max_draws:
            os._exit(1)
        lane, value = self.call_site(), natural
        if self.replaying and self.lanes.get(lane):
            value = max(0, min(high, self.lanes[lane].pop()))
        elif self.replaying:
            self.spent[lane] = self.spent.get(lane, 0) + 1
            value = 0 if self.spent[lane] <= SIMPLE_DRAWS else entropy.word() % (high + 1)
        self.made.append(f"{lane} {value} 0 {high}\n")
        return value

    def install(self) -> None:
        real_shuffle = random.Random.shuffle

        def below(engine: random.Random, bound: int) -> int:
            if bound <= 0:
                return 0
            # The library's own method, but on the real bits.
            natural = real_bits(engine, bound.bit_length())
            while natural >= bound:
                natural = real_bits(engine, bound.bit_length())
            return self.draw(bound - 1, natural)

        def bits(engine: random.Random, count: int) -> int:
            return self.draw((1 << count) - 1, real_bits(engine, count))

        def fraction(engine: random.Random) -> float:
            return self.draw(FRACTION_STEPS - 1, int(real_fraction(engine) * FRACTION_STEPS)) / FRACTION_STEPS

        def shuffle(engine: random.Random, items: list[Any]) -> None:
            # Sorted by drawn keys: all zeros keep the order, and deleting an item leaves the others as they were.
            order = list(range(len(items)))
            self.paused = True
            real_shuffle(engine, order)
            self.paused = False
            places = sorted(range(len(order)), key=order.__getitem__)
            keys = [self.draw(1 << 30, place) for place in places]
            for at, item in enumerate([items[at] for at in sorted(range(len(keys)), key=keys.__getitem__)]):
                items[at] = item

        for name, patch in (("_randbelow", below), ("getrandbits", bits), ("random", fraction), ("shuffle", shuffle)):
            setattr(random.Random, name, patch)
        rebind("getrandbits", "random", "shuffle")
        atexit.register(self.save)

    def save(self) -> None:
        with open(self.path, "wb") as made:
            made.write("".join(self.made).encode())
