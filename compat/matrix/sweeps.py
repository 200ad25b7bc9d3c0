"""Running a trial on many releases: all of them, or those that find the floor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from .._names.releases import Release
from .journal import Journal
from .trials import PASSED, Result, Trial


class Sweep:
    """``started`` and ``ended`` hear of each release."""

    def __init__(
        self,
        trial: Trial,
        journal: Journal,
        fresh: bool,
        started: Callable[[Release], None],
        ended: Callable[[Result], None],
    ) -> None:
        self._trial, self._journal, self._fresh = trial, journal, fresh
        self._started, self._ended = started, ended

    def run(self, releases: Sequence[Release], jobs: int = 1) -> list[Result]:
        results = {r: None if self._fresh else self._journal.earlier(r) for r in releases}
        for result in filter(None, results.values()):
            self._ended(result)
        pool = ThreadPoolExecutor(jobs)
        try:
            runs = {pool.submit(self._run, r): r for r in releases if results[r] is None}
            # Only this thread keeps a result, so one that Ctrl-C cut short is not kept.
            for run in as_completed(runs):
                results[runs[run]] = result = run.result()
                self._journal.keep(runs[run], result)
                self._ended(result)
        except BaseException:
            self._trial.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return list(filter(None, results.values()))

    def find_floor(self, releases: Sequence[Release]) -> tuple[str | None, list[Result]]:
        """Bisect, taking it that the releases that pass are the newest ones."""
        results: dict[int, Result] = {}
        failing, passing = -1, len(releases)
        index = len(releases) - 1
        while passing - failing > 1:
            [results[index]] = self.run([releases[index]])
            if results[index].status == PASSED:
                passing = index
            else:
                failing = index
            index = (failing + passing) // 2
        floor = releases[passing].jax if passing < len(releases) else None
        return floor, [results[index] for index in sorted(results)]

    def _run(self, release: Release) -> Result:
        self._journal.forget(release)
        self._started(release)
        return self._trial.run(release)
