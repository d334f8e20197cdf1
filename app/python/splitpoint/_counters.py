"""What became of NumPy's calls."""

from dataclasses import dataclass

from . import _native

REASONS = {
    "policy": "too small, or no rule offloads it",
    "arguments": "out= or another unusual argument",
    "type": "not a plain ndarray",
    "shape": "stacked, a vector, empty or mismatched",
    "dtype": "another dtype, byte-swapped or misaligned",
    "strides": "strides that BLAS cannot take",
    "errstate": "np.errstate watches for underflow",
    "doubtful": "singular, indefinite, not finite or extremely scaled",
    "unsuitable": "the device lacks the routine or the room",
    "no-memory": "too little memory",
    "forked": "forked after the devices were opened",
    "device-failed": "the device failed",
}


@dataclass(frozen=True)
class Counter:
    """The calls of one function that have ended."""

    offloaded: int
    stayed: dict[str, int]
    """How many NumPy made itself, by reason."""
    seconds: float
    """Of all calls."""
    offloaded_seconds: float
    setup_seconds: float
    """The part of the time that went to opening and calibrating devices."""

    @property
    def calls(self) -> int:
        return self.offloaded + sum(self.stayed.values())


class Counters(dict[str, Counter]):
    """A counter for each function, by name. It prints as a table of those that were called."""

    def __repr__(self) -> str:
        called = {name: counter for name, counter in self.items() if counter.calls}
        if not called:
            return "No matrix product or factorization of NumPy's was called in this process."
        lines = [f"{'function':8} {'calls':>9} {'offloaded':>9} {'seconds':>9}  why the others stayed"]
        for name, counter in called.items():
            reasons = sorted(counter.stayed.items(), key=lambda item: -item[1])
            why = "; ".join(f"{count}: {REASONS[reason]}" for reason, count in reasons)
            line = f"{name:8} {counter.calls:9} {counter.offloaded:9} {counter.seconds:9.3f}  {why}"
            lines.append(line.rstrip())
        if (setup := sum(counter.setup_seconds for counter in called.values())) >= 0.001:
            lines.append(f"Of those seconds, {setup:.3f} went to opening and calibrating devices.")
        return "\n".join(lines)


def counters(*, reset: bool = False) -> Counters:
    """Says what became of the calls that this process made while accelerated. Any thread may ask.

    With `reset`, counting starts anew after this reading.
    """
    return Counters({name: Counter(*figures) for name, figures in _native.counters(bool(reset)).items()})
