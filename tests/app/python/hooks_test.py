"""A NumPy that Splitpoint does not know is left alone, with a word on why."""

from pathlib import Path

import numpy as np
import pytest
from acceleration import python
from splitpoint import _native, _numpy

USE = "print(np.linalg.cholesky(4 * np.eye(2)).max(), sum(each.calls for each in splitpoint.counters().values()))"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("np.__version__ = '3.0.0rc1'", "NumPy 3.0.0rc1 is newer"),
        ("np.linalg.svd.__wrapped__.__defaults__ = (False, True, False)", "numpy.linalg.svd has been"),
        ("def qr(a, mode='reduced'): pass\nnp.linalg.qr = qr", "numpy.linalg.qr has been replaced"),
        ("np.linalg.eigh = np.linalg.eigvalsh", "numpy.linalg.eigh has been replaced"),
        ("np.dot = np.matmul", "numpy.dot has been replaced"),
    ],
)
def test_a_changed_numpy_makes_every_call(change: str, cause: str) -> None:
    switch = "splitpoint.accelerate(split='cpu')"
    done = python("-c", f"import numpy as np, splitpoint\n{change}\n{switch}\nprint({switch})\n{USE}")
    assert done.stderr.count("splitpoint: NumPy makes every call: ") == done.stderr.count(cause) == 1
    assert cause in done.stdout and done.stdout.endswith("\n2.0 0\n")


def test_a_program_can_still_import_a_newer_numpy() -> None:
    Path("numpy.py").write_text("__version__ = '3.0.0'\n")
    done = python("-m", "splitpoint", "--split=cpu", "-q", "-c", "import numpy; print(numpy.__version__)")
    assert (done.stdout, done.returncode) == ("3.0.0\n", 0)
    assert done.stderr == "splitpoint: NumPy makes every call: NumPy 3.0.0 is newer than this Splitpoint\n"


def test_a_function_that_was_only_wrapped_is_still_accelerated() -> None:
    wrap = "np.linalg.cholesky = functools.wraps(np.linalg.cholesky)(functools.partial(np.linalg.cholesky))"
    program = f"import functools, numpy as np, splitpoint; {wrap}; splitpoint.accelerate(split='cpu'); {USE}"
    assert python("-c", program).stdout == "2.0 1\n"


def test_nothing_is_hooked_if_one_call_pointer_is_not_found() -> None:
    targets = _numpy.implementations(np)
    rest = (np.ndarray, np.empty, np.geterr, _numpy.result_types(targets))
    _native.counters(True)
    with pytest.raises(NotImplementedError, match="svd cannot be intercepted"):
        _native.hook(targets | {"svd": object()}, np.empty(0).dot, *rest)
    with pytest.raises(NotImplementedError, match="ndarray.dot cannot be intercepted"):
        _native.hook(targets, [].append, *rest)
    np.eye(2) @ np.eye(2)
    assert _native.counters(False)["matmul"][:2] == (0, {})
