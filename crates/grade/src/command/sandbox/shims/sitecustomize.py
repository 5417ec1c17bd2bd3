"""Has `random` take its numbers from the grader, and skips sleeps. Python imports this as it starts."""
import os
import random
import sys
import time
from typing import List

WORD = 1 << 31
OWN_FILES = ("random.py", "secrets.py", "sitecustomize.py")
terminal = os.open(os.environ["DICERACE_TERMINAL"], os.O_WRONLY | os.O_NOCTTY)
replies = os.open(os.environ["DICERACE_DRAWS"], os.O_RDONLY)
real_seed, real_sleep, real_system = random.Random.seed, time.sleep, os.system


def tell(message: str) -> None:
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()
    os.write(terminal, ("\x1e" + message + "\x1f").encode("ascii", "replace"))


def draw(count: int) -> int:
    callers: List[str] = []
    frame = sys._getframe().f_back
    while frame and len(callers) < 4:
        name = os.path.basename(frame.f_code.co_filename)
        if name not in OWN_FILES:
            callers.append("%s:%s:%d" % (name.replace(" ", "_"), frame.f_code.co_name, frame.f_lasti))
        frame = frame.f_back
    tell("%d %s" % (count, " ".join(callers)))
    return int.from_bytes(os.read(replies, 4), "little")


def below(_: random.Random, count: int) -> int:
    return draw(count) if 0 < count < WORD else draw(WORD) * count // WORD


def fraction(_: random.Random) -> float:
    return (draw(WORD) + 0.5) / WORD


def seed(self: random.Random, a: object = None, version: int = 2) -> None:
    if a is not None:
        tell("seed")
    real_seed(self, a, version)


def system(command: str) -> int:
    return 0 if command in ("cls", "clear") else real_system(command)


for generator in (random.Random, random.SystemRandom):
    generator._randbelow, generator.random = below, fraction
random.Random.seed = seed
random.random, random.seed = random._inst.random, random._inst.seed
time.sleep, os.system = lambda seconds: real_sleep(seconds * 0), system
