"""Times calls in turns, so that a change in the machine's load falls on each alike."""

import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

Row = tuple[str, ...]
_IN_A_TURN = 20


class Measured(float):
    """Milliseconds that an action reports itself, having run in another process."""


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    result = action(*arguments)
    return result if isinstance(result, Measured) else (time.perf_counter() - began) * 1000


def medians(actions: dict[str, Callable[[str], object]], inputs: Sequence[str]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in actions}
    for start in range(0, len(inputs), _IN_A_TURN):
        for name, action in actions.items():
            action(inputs[start - 1])  # The other actions have emptied the processor's caches.
            times[name] += [milliseconds(action, each) for each in inputs[start : start + _IN_A_TURN]]
    return {name: float(np.median(each)) for name, each in times.items()}


def print_table(heads: Row, rows: Iterable[Row]) -> None:
    print(f"| {' | '.join(heads)} |\n|{' --- |' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
