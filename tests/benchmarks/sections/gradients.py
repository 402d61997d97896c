"""One gradient of each real posterior, on one thread: the model in C++ against the same in Stan."""

from collections.abc import Iterator

from harness import Bench, Row, duration, within
from stan_runs import real_posteriors


def rows(bench: Bench) -> Iterator[Row]:
    for name in filter(bench.wants, real_posteriors()):
        stan = bench.ours("gradients", f"{name}-stan")
        note = ""
        if name == "radon":
            note = f"with Jets alone: {duration(bench.ours('gradients', 'radon-jets').seconds)}"
        yield Row(name, bench.ours("gradients", name), {"Stan": stan}, within(1e-9), note, aim=1)
