"""An offloaded call gives what NumPy gives: in every function, dtype, layout and mode."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pytest
import splitpoint
from acceleration import Array, accelerated, device_of, dominant, fates, lacks, matrix

DTYPES = ("float64", "float32", "complex128", "complex64")
SHAPES = ((37, 37), (41, 23), (23, 41), (9, 1), (1, 9), (1, 1))
Layout = Callable[[Array], Array]


def within_larger(values: Array) -> Array:
    rows, columns = values.shape
    larger = np.full((rows + 3, columns + 5), np.nan, values.dtype)
    view = larger[1 : rows + 1, 2 : columns + 2]
    view[...] = values
    return view


LAYOUTS: tuple[Layout, ...] = (
    np.ascontiguousarray,
    np.asfortranarray,
    within_larger,
    lambda values: within_larger(values.T).T,
)


def parts_of(result: Any) -> tuple[Array, ...]:
    return tuple(result) if isinstance(result, tuple) else (result,)


def assert_close(found: Array, expected: Array) -> None:
    tolerance = 200 * np.finfo(found.dtype).eps * np.abs(expected).max()
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)


def assert_orthonormal_columns(vectors: Array) -> None:
    assert_close(vectors.conj().T @ vectors, np.eye(vectors.shape[1]))


class Comparison:
    """Makes a call with and without the engine."""

    def __init__(self, device: str) -> None:
        self.device = device

    def results(
        self, name: str, call: Callable[..., Any], *operands: Array, **options: Any
    ) -> tuple[Any, Any]:
        """Ours and NumPy's, which are alike in all but their values."""
        if lacks(self.device, name):
            pytest.skip(f"{self.device} has no {name}")
        before = [operand.copy() for operand in operands]
        expected = call(*operands, **options)
        found, counted = accelerated(self.device, lambda: call(*operands, **options))
        assert counted == {name: {"offloaded": 1}}
        assert type(found) is type(expected)
        for ours, theirs in zip(parts_of(found), parts_of(expected), strict=True):
            assert (type(ours), ours.shape, ours.dtype) == (np.ndarray, theirs.shape, theirs.dtype)
            for flag in ("C_CONTIGUOUS", "F_CONTIGUOUS", "WRITEABLE"):
                assert getattr(ours.flags, flag.lower()) == getattr(theirs.flags, flag.lower()), flag
            assert not any(np.may_share_memory(ours, operand) for operand in operands)
        for operand, copy in zip(operands, before, strict=True):
            np.testing.assert_array_equal(operand, copy)
        return found, expected

    def check(self, name: str, call: Callable[..., Any], *operands: Array, **options: Any) -> Any:
        found, expected = self.results(name, call, *operands, **options)
        for ours, theirs in zip(parts_of(found), parts_of(expected), strict=True):
            assert_close(ours, theirs)
        return found


@pytest.fixture(scope="module", params=["cpu", "accelerator"])
def compare(request: pytest.FixtureRequest) -> Comparison:
    return Comparison(device_of(request.param))


@pytest.fixture(params=DTYPES)
def dtype(request: pytest.FixtureRequest) -> str:
    return str(request.param)


def rectangles(dtype: str) -> Iterator[Array]:
    return (layout(matrix(*shape, dtype)) for shape in SHAPES for layout in LAYOUTS)


def squares(dtype: str) -> Iterator[Array]:
    return (layout(dominant(order, dtype)) for order in (1, 37) for layout in LAYOUTS)


def test_products(compare: Comparison, dtype: str) -> None:
    for a in rectangles(dtype):
        for layout in LAYOUTS:
            compare.check("matmul", lambda p, q: p @ q, a, layout(matrix(a.shape[1], 19, dtype, seed=2)))


def test_every_spelling_of_a_product(compare: Comparison) -> None:
    a, b = matrix(31, 17), matrix(17, 29)
    compare.check("matmul", np.matmul, a, b)
    compare.check("matmul", lambda p, q: q.__rmatmul__(p), a, b)
    compare.check("dot", np.dot, a, b)
    compare.check("dot", lambda p, q: np.dot(b=q, a=p, out=None), a, b)
    compare.check("dot", lambda p, q: p.dot(q), a, b)
    compare.check("dot", np.ndarray.dot, a, b)
    compare.check("dot", lambda p, q: np.tensordot(p, q, 1), a, b)


def test_a_product_with_its_own_transpose_is_exactly_symmetric(compare: Comparison, dtype: str) -> None:
    for a in rectangles(dtype):
        for gram in (compare.check("matmul", lambda p: p.T @ p, a), compare.check("dot", np.dot, a, a.T)):
            np.testing.assert_array_equal(gram, gram.T)


def test_operands_that_only_share_memory_are_no_transposes(compare: Comparison) -> None:
    a = matrix(24, 24)
    for left, right in ((a, a), (a.T, a.T), (a[:12], a.T), (a[::2], a[:12].T), (a[1:], a[:-1].T)):
        compare.check("matmul", np.matmul, left, right)


def test_mixed_dtypes_are_promoted(compare: Comparison, dtype: str) -> None:
    for other in DTYPES:
        a, b = dominant(21, dtype), np.asfortranarray(matrix(21, 5, other))
        compare.check("matmul", np.matmul, a, b)
        compare.check("solve", np.linalg.solve, a, b)


def test_solve(compare: Comparison, dtype: str) -> None:
    for a in squares(dtype):
        b = matrix(len(a), 5, dtype, seed=2)
        for right in (*(layout(b) for layout in LAYOUTS), b[:, :1], b[:, 0].copy(), b[:, 1]):
            compare.check("solve", np.linalg.solve, a[::-1].copy(order="K"), right)
        compare.check("solve", lambda p, q: np.linalg.solve(b=q, a=p), a, b)


def test_inv(compare: Comparison, dtype: str) -> None:
    for a in squares(dtype):
        compare.check("inv", np.linalg.inv, a)


def test_cholesky(compare: Comparison, dtype: str) -> None:
    for a in squares(dtype):
        assert not np.triu(compare.check("cholesky", np.linalg.cholesky, a), 1).any()
        if not np.__version__.startswith("1."):
            assert not np.tril(compare.check("cholesky", np.linalg.cholesky, a, upper=True), -1).any()


@pytest.mark.parametrize("mode", [None, "reduced", "complete", "r", "raw"])
def test_qr(compare: Comparison, dtype: str, mode: str | None) -> None:
    for a in rectangles(dtype):
        found = compare.check("qr", np.linalg.qr, a, **({} if mode is None else {"mode": mode}))
        assert mode == "raw" or not np.tril(parts_of(found)[-1], -1).any()


@pytest.mark.parametrize("options", [{}, {"UPLO": "L"}, {"UPLO": "U"}, {"UPLO": "u"}], ids=str)
def test_eigh(compare: Comparison, dtype: str, options: dict[str, str]) -> None:
    for a in squares(dtype):
        compare.check("eigvalsh", np.linalg.eigvalsh, a, **options)
        (values, vectors), (expected, theirs) = compare.results("eigh", np.linalg.eigh, a, **options)
        assert_close(values, expected)
        assert_orthonormal_columns(vectors)
        assert_close(vectors * values @ vectors.conj().T, theirs * expected @ theirs.conj().T)


@pytest.mark.parametrize("options", [{}, {"full_matrices": False}, {"full_matrices": 1}], ids=str)
def test_svd(compare: Comparison, dtype: str, options: dict[str, int]) -> None:
    for a in rectangles(dtype):
        compare.check("svd", np.linalg.svd, a, compute_uv=False, **options)
        (u, s, vh), expected = compare.results("svd", np.linalg.svd, a, **options)
        assert_close(s, expected[1])
        assert_orthonormal_columns(u)
        assert_orthonormal_columns(vh.conj().T)
        assert_close(u[:, : len(s)] * s @ vh[: len(s)], a)


def test_the_svd_of_a_hermitian_matrix_goes_as_eigh() -> None:
    a = dominant(20)
    found, counted = accelerated("cpu", lambda: np.linalg.svd(a, hermitian=True))
    assert counted == {"svd": {"arguments": 1}, "eigh": {"offloaded": 1}}
    assert_close(found[1], np.linalg.svd(a, hermitian=True)[1])


def test_single_precision_is_factored_in_double_as_by_numpy(compare: Comparison) -> None:
    hilbert = (1 / (np.arange(6)[:, None] + np.arange(6) + 1)).astype(np.float32)  # Its condition is 1e7.
    compare.check("inv", np.linalg.inv, hilbert)


def test_read_only_operands_serve(compare: Comparison) -> None:
    a = dominant(20)
    a.flags.writeable = False
    compare.check("solve", np.linalg.solve, a, a)


def test_matrices_of_several_blocks_are_split() -> None:
    a = dominant(600)
    calls: list[Callable[[], Array]] = [
        lambda: a @ a,
        lambda: a.T @ a,
        lambda: np.linalg.inv(a),
        lambda: np.linalg.cholesky(a),
        lambda: np.linalg.qr(a)[0],
    ]
    fates()
    with splitpoint.accelerate(split={"cpu": 0.5, device_of("accelerator"): 0.5}):
        found = [call() for call in calls]
    assert fates() == {"matmul": {"offloaded": 2}} | {
        name: {"offloaded": 1} for name in ("inv", "cholesky", "qr")
    }
    for ours, call in zip(found, calls, strict=True):
        assert_close(ours, call())
