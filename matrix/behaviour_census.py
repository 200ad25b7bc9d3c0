"""Take the census of members, options, stricter rules and changed results on every release."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from compat._names import behaviour, census_file
from compat._names.behaviour.kinds import Changed, Newer, Stricter
from compat._names.behaviour.lost_members import SAMPLES
from compat._names.behaviour.parameters import CALLS, sample
from compat._names.census_file import Row

from .environments import prepare
from .probing import Answers, Question, ask
from .releases import load_releases

_OPTIONS = ("options", "")
_SHOWN: list[Changed | Newer | Stricter] = [*behaviour.SHOWN, *behaviour.NEWER]
_KINDS = {Changed: "result", Newer: "form", Stricter: "rule"}
_MARKS = {True: "+", False: ".", None: "!"}  # The last is for a call that raises.


def _parameters(primitive: str) -> Question:
    return "members", f"__import__('types').SimpleNamespace(**{sample(primitive)})"


def merge(answers: Sequence[Answers]) -> Iterator[Row]:
    def varying(question: Question, prefix: str, kind: str) -> Iterator[Row]:
        for name in set().union(*(each[question] for each in answers)):
            status = "".join(_MARKS[name in each[question]] for each in answers)
            if "." in status:
                yield Row(prefix + name, kind, status)

    yield from varying(_OPTIONS, "", "option")
    for owner, source in SAMPLES.items():
        yield from varying(("members", source), f"{owner}.", "member")
    for primitive in CALLS:
        yield from varying(_parameters(primitive), f"{primitive}_p.", "parameter")
    for entry in _SHOWN:
        status = "".join(_MARKS[each["shows", entry.shows]] for each in answers)
        yield Row(entry.name, _KINDS[type(entry)], status)


def main() -> None:
    releases = load_releases()
    questions = [_OPTIONS, *(("members", source) for source in SAMPLES.values())]
    questions += map(_parameters, CALLS)
    questions += [("shows", entry.shows) for entry in _SHOWN]
    with ThreadPoolExecutor(min(2, os.cpu_count() or 1)) as pool:
        answers = list(
            pool.map(lambda release: ask(prepare(release), "behaviour_probe", questions), releases)
        )
    text = census_file.render([release.jax for release in releases], merge(answers))
    behaviour.FILE.write_text(text, encoding="utf-8")
    if undecided := behaviour.undecided():
        print(*undecided, sep="\n")
        sys.exit("Give each an entry in compat/_names/behaviour/.")


if __name__ == "__main__":
    main()
