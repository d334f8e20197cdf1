"""The calls that NumPy makes itself end as they would without Splitpoint, and are counted by reason."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from acceleration import Array, accelerated, device_of, dominant, lacks, matrix

linalg: Any = np.linalg
loose: Any = np  # For calls that its types rightly forbid.
A = dominant(12)
UNARY = ("inv", "cholesky", "qr", "eigh", "eigvalsh", "svd")
CALLS: dict[str, Callable[[Any], Any]] = {
    "matmul": lambda a: np.matmul(a, a),
    "dot": lambda a: np.dot(a, a),
    "solve": lambda a: linalg.solve(a, a),
} | {name: getattr(linalg, name) for name in UNARY}


class Subclass(np.ndarray[Any, Any]):
    pass


def misaligned(values: Array) -> Array:
    result = np.frombuffer(bytearray(values.nbytes + 1), values.dtype, offset=1).reshape(values.shape)
    result[...] = values
    return result


def ending_of(call: Callable[[], Any]) -> str:
    """The result to the last bit, or the exception, and the warnings with their places."""
    with warnings.catch_warnings(record=True) as caught, np.printoptions(floatmode="unique", threshold=9999):
        warnings.simplefilter("always")
        try:
            ending = call()
        except Exception as error:
            ending = error
        return f"{type(ending)} {ending!r} {[(each.message, each.filename, each.lineno) for each in caught]}"


def assert_stays(name: str, reason: str, call: Callable[[], Any], device: str = "cpu") -> str:
    ending, counted = accelerated(device, lambda: ending_of(call))
    assert counted == {name: {reason: 1}}
    assert ending == ending_of(call)
    return str(ending)


OPERANDS: dict[str, tuple[str, Any]] = {
    "stacked": ("shape", np.stack([A, A])),
    "a stack of one": ("shape", A[None]),
    "a vector": ("shape", A[0]),
    "no dimensions": ("shape", np.array(2.0)),
    "empty": ("shape", np.empty((0, 0))),
    "a subclass": ("type", A.view(Subclass)),
    "masked": ("type", loose.ma.masked_less(A, 0)),
    "a list": ("type", A.tolist()),
    "byte-swapped": ("dtype", A.astype(A.dtype.newbyteorder())),
    "misaligned": ("dtype", misaligned(A)),
    "integers": ("dtype", A.astype(np.int64)),
    "half": ("dtype", A.astype(np.float16)),
    "long double": ("dtype", A.astype(np.longdouble)),
    "objects": ("dtype", A.astype(object)),
    "times": ("dtype", A.astype(np.int64).astype("timedelta64[s]")),
    "reversed": ("strides", A[::-1, ::-1]),
    "every other element": ("strides", dominant(24)[::2, ::2]),
    "broadcast": ("strides", np.broadcast_to(A[0], A.shape)),
    "overlapping rows": ("strides", np.lib.stride_tricks.sliding_window_view(A.ravel()[:23], 12)),
    "half an element between rows": ("strides", np.ndarray((3, 3), complex, A.copy(), strides=(56, 16))),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("kind", OPERANDS)
def test_an_unusual_operand_stays(kind: str, name: str) -> None:
    reason, operand = OPERANDS[kind]
    assert_stays(name, reason, lambda: CALLS[name](operand))


def in_place() -> Array:
    a = A.copy()
    return np.matmul(a, a, out=a)


UNUSUAL_CALLS: dict[str, tuple[str, str, Callable[[], Any]]] = {
    "out": ("matmul", "arguments", in_place),
    "out by position": ("matmul", "arguments", lambda: np.matmul(A, A, np.empty_like(A))),
    "dtype": ("matmul", "arguments", lambda: np.matmul(A, A, dtype=np.float32)),
    "order": ("matmul", "arguments", lambda: np.matmul(A, A, order="F").flags.f_contiguous),
    "no argument": ("matmul", "arguments", lambda: loose.matmul()),
    "one argument": ("matmul", "arguments", lambda: loose.matmul(A)),
    "five arguments": ("matmul", "arguments", lambda: loose.matmul(A, A, None, None, None)),
    "names for matmul": ("matmul", "arguments", lambda: loose.matmul(x1=A, x2=A)),
    "out twice": ("matmul", "arguments", lambda: loose.matmul(A, A, None, out=None)),
    "out of dot": ("dot", "arguments", lambda: np.dot(A, A, out=np.empty_like(A))),
    "out of the method": ("dot", "arguments", lambda: A.dot(A, out=np.empty_like(A))),
    "the method without b": ("dot", "arguments", lambda: loose.ndarray.dot(A)),
    "the method with a": ("dot", "arguments", lambda: loose.ndarray.dot(A, a=A)),
    "the method of a subclass": ("dot", "type", lambda: A.view(Subclass).dot(A)),
    "a scalar": ("dot", "type", lambda: A.dot(2.0)),
    "a subclass on the right": ("matmul", "type", lambda: A @ A.view(Subclass)),
    "a vector on the right": ("matmul", "shape", lambda: A @ A[0]),
    "mismatched factors": ("matmul", "shape", lambda: A @ A[1:]),
    "mismatched right-hand sides": ("solve", "shape", lambda: linalg.solve(A, A[1:])),
    "not square": ("inv", "shape", lambda: linalg.inv(A[1:])),
    "an unknown mode": ("qr", "arguments", lambda: linalg.qr(A, "thin")),
    "a deprecated mode": ("qr", "arguments", lambda: linalg.qr(A, mode="economic")),
    "an unknown triangle": ("eigh", "arguments", lambda: linalg.eigh(A, "X")),
    "a triangle that is no text": ("eigvalsh", "arguments", lambda: linalg.eigvalsh(A, None)),
    "a flag that is an array": ("svd", "arguments", lambda: linalg.svd(A, A)),
}


@pytest.mark.parametrize("kind", UNUSUAL_CALLS)
def test_an_unusual_call_stays(kind: str) -> None:
    assert_stays(*UNUSUAL_CALLS[kind])


def test_numpy_still_refuses_a_wrong_signature() -> None:
    for call in (lambda: linalg.inv(A, A), lambda: linalg.qr(A, kind="r"), lambda: linalg.solve(A, a=A)):
        ending, _ = accelerated("cpu", functools.partial(ending_of, call))
        assert "TypeError" in ending and ending == ending_of(call)


def test_other_libraries_keep_their_overrides() -> None:
    class Foreign:
        def __array_function__(self, function: object, *rest: object) -> object:
            return function

        def __array_ufunc__(self, ufunc: object, *rest: object) -> object:
            return ufunc

    found, _ = accelerated("cpu", lambda: [call(Foreign()) for call in CALLS.values()])
    assert found == [np.matmul, np.dot, linalg.solve, *(getattr(linalg, name) for name in UNARY)]


@pytest.mark.parametrize("kind", ["cpu", "accelerator"])
def test_a_breakdown_is_numpys_exception(kind: str) -> None:
    device = device_of(kind)
    singular = np.zeros_like(A)
    assert "Singular matrix" in assert_stays("inv", "doubtful", lambda: linalg.inv(singular), device)
    assert "Singular matrix" in assert_stays("solve", "doubtful", lambda: linalg.solve(singular, A), device)
    assert "not positive definite" in assert_stays(
        "cholesky", "doubtful", lambda: linalg.cholesky(-A), device
    )
    if lacks(device, "svd"):
        assert_stays("svd", "unsuitable", lambda: linalg.svd(A), device)
    else:
        assert "LinAlgError" in assert_stays("svd", "doubtful", lambda: linalg.svd(A * np.nan), device)


@pytest.mark.parametrize("dtype", ["float64", "float32", "complex128", "complex64"])
def test_numpy_reports_an_overflow_in_a_product(dtype: str) -> None:
    a, b = matrix(5, 3, dtype), matrix(3, 7, dtype)
    a[-1, -1] = b[-1, -1] = 2 * np.sqrt(np.finfo(a.dtype).max)
    assert "overflow encountered in matmul" in assert_stays("matmul", "doubtful", lambda: a @ b)
    with np.errstate(over="raise"):
        assert "FloatingPointError" in assert_stays("matmul", "doubtful", lambda: a @ b)
    with np.errstate(over="ignore", invalid="ignore"):
        found, counted = accelerated("cpu", lambda: a @ b)
    assert counted == {"matmul": {"offloaded": 1}}
    assert np.isfinite(found).sum() == found.size - 1


@pytest.mark.parametrize("place", [0, 700, 1200])
def test_one_overflow_is_found_anywhere_in_a_large_product(place: int) -> None:
    a, b = matrix(1201, 2), matrix(2, 1201)
    a[place, 0] = b[0, place] = 1e200
    _, counted = accelerated("cpu", lambda: ending_of(lambda: (a @ b).shape))
    assert counted == {"matmul": {"doubtful": 1}}


def test_numpy_makes_a_product_while_underflow_is_watched() -> None:
    tiny = A * 1e-200
    with np.errstate(under="raise"):
        assert "underflow" in assert_stays("matmul", "errstate", lambda: tiny @ tiny)


def test_a_result_beyond_all_memory_is_numpys_exception() -> None:
    column = np.zeros((1 << 23, 1))
    ending, counted = accelerated("cpu", lambda: ending_of(lambda: column @ column.T))
    assert counted == {"matmul": {"no-memory": 1}}
    assert "MemoryError" in ending
