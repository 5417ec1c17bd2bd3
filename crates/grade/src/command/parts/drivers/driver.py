"""Calls a module, or the class OWNER in it, as the grader asks, and answers each request with one line."""
import functools
import importlib
import inspect
import os
import sys
import traceback
from typing import Any, List

MAX_PARAMETERS = 2
out, requests = sys.stdout, sys.stdin
game: Any = None


def tell(line: str) -> None:
    sys.stdout.flush()
    out.write("\n@dicerace@%s\n" % " ".join(line.splitlines()))
    out.flush()


@functools.lru_cache(maxsize=None)
def load() -> Any:
    folder = os.path.dirname(os.path.abspath(__file__))
    above, package = os.path.split(folder)
    sys.path += [above, os.path.dirname(above)]
    return importlib.import_module(package + ".MODULE" if "IMPORTS" == "relative" else "MODULE")


def describe(kind: str, name: str, called: Any, given: int = 0) -> None:
    """A line for each number of arguments that it takes, after the `given` ones."""
    try:
        signature = inspect.signature(called)
    except (TypeError, ValueError):
        return
    for count in range(-1, MAX_PARAMETERS + 1):
        try:
            if count >= 0:
                signature.bind(*range(given + count))
            tell("+%s|%s|%d|n|%s%s" % (kind, name, count, name, signature))
        except TypeError:
            pass


def list_members(module: Any) -> None:
    for name, value in vars(module).items():
        if inspect.isfunction(value) and value.__module__ not in ("random", "sitecustomize"):
            describe("function", name, value)
    owner = getattr(module, "OWNER", None)
    if inspect.isclass(owner):
        describe("constructor", "OWNER", owner)
        for name, value in inspect.getmembers(owner, inspect.isroutine):
            if not name.startswith("__"):
                describe("function", name, value)
                describe("method", name, value, int(inspect.isfunction(inspect.getattr_static(owner, name))))
    for name in getattr(game, "__dict__", ()):
        tell("+field|%s|1||%s" % (name, name))


def answer(words: List[str]) -> object:
    global game
    module, numbers = load(), [int(word) for word in words[2:]]
    owner = getattr(module, "OWNER", None)
    if words[0] == "list":
        return list_members(module)
    if words[0] == "new":
        game = owner(*numbers)
        return None
    if words[0] == "field":
        return getattr(game, words[1])[numbers[0]]
    holder = next(holder for holder in (game, owner, module) if hasattr(holder, words[1]))
    return getattr(holder, words[1])(*numbers)


for request in iter(requests.readline, ""):
    if " " in request:
        try:
            result = answer(request.split())
            is_whole = isinstance(result, float) and result.is_integer()
            tell("=%.80r" % (int(result) if is_whole or hasattr(result, "__index__") else result,))
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
            place = [", in %s on line %s" % (os.path.basename(frame.filename), frame.lineno) for frame in frames]
            tell("!%s: %.200s%s" % (type(error).__name__, error, "".join(place[-1:])))
