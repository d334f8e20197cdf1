"""Switching, policies, counters, threads and forks."""

import json
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import splitpoint
from acceleration import accelerated, device_of, dominant, fates, python
from numpy.linalg import solve
from splitpoint import _accelerate, _native

A = dominant(40)
OFFLOADED = {"matmul": {"offloaded": 1}}
STAYED = {"matmul": {"policy": 1}}


def fate_of_a_product(order: int = 40) -> dict[str, dict[str, int]]:
    fates()
    np.eye(order) @ np.eye(order)
    return fates()


def output_of(program: str) -> str:
    done = python("-W", "ignore::DeprecationWarning", "-c", program)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def policy_from_64(tmp_path: Path) -> Path:
    rule = {"precision": "f64", "size": "64", "shares": [0, 1]}
    devices = ["cpu", device_of("accelerator")]
    file = tmp_path / "policy.json"
    file.write_text(
        json.dumps({"format": "splitpoint-policy", "format_version": 1, "devices": devices, "rules": [rule]})
    )
    return file


def test_it_is_switched_on_and_off() -> None:
    assert fate_of_a_product() == {}
    for _ in range(2):
        splitpoint.accelerate(split="cpu")
        assert repr(splitpoint.accelerate(split="cpu")) == "NumPy is accelerated by the split cpu 100%."
        assert fate_of_a_product() == OFFLOADED
        splitpoint.accelerate(False)
        assert repr(splitpoint.accelerate(False)) == "NumPy is not accelerated."
        solve(A.dot(A), np.dot(A, A))
        assert fates() == {} == fate_of_a_product()


def test_a_block_restores_what_was_before(policy_from_64: Path) -> None:
    with splitpoint.accelerate(split="cpu"):
        with pytest.raises(ZeroDivisionError), splitpoint.accelerate(False):
            assert fate_of_a_product() == {}
            raise ZeroDivisionError
        with splitpoint.accelerate(policy=policy_from_64):
            assert fate_of_a_product() == STAYED
        assert fate_of_a_product() == OFFLOADED
    assert fate_of_a_product() == {}


def test_numpys_objects_stay_what_they_were() -> None:
    before = (np.matmul, np.dot, np.ndarray.dot, np.linalg.solve)
    method = A.dot
    fates()
    with splitpoint.accelerate(split="cpu"):
        assert before == (np.matmul, np.dot, np.ndarray.dot, np.linalg.solve)
        assert isinstance(np.matmul, np.ufunc)
        assert pickle.loads(pickle.dumps(solve)) is solve
        solve(A, A)
        method(A)
    assert fates() == {"solve": {"offloaded": 1}, "dot": {"offloaded": 1}}


def test_a_loop_that_python_has_specialised_follows_the_switch() -> None:
    def work() -> None:
        for _ in range(100):
            solve(A.dot(A), np.dot(A @ A, A))

    work()
    _, counted = accelerated("cpu", work)
    assert counted == {"solve": {"offloaded": 100}, "dot": {"offloaded": 200}, "matmul": {"offloaded": 100}}
    work()
    assert fates() == {}


def test_no_reference_is_kept_or_lost() -> None:
    single = A.astype(np.float32)
    watched = (A, single, np.matmul, np.empty)
    accelerated("cpu", lambda: None)
    before = [sys.getrefcount(each) for each in watched]
    results, _ = accelerated(
        "cpu", lambda: [A @ single, *np.linalg.svd(single), *np.linalg.qr(A), A.dot(A[0])]
    )
    assert [sys.getrefcount(each) for each in watched] == before
    results.append(A.copy())
    assert len({sys.getrefcount(each) for each in results}) == 1


def test_a_policy_decides_by_size_precision_and_function(policy_from_64: Path) -> None:
    large = dominant(64)
    with splitpoint.accelerate(policy=policy_from_64):
        assert fate_of_a_product(63) == STAYED
        assert fate_of_a_product(64) == OFFLOADED
        large.astype(np.float32) @ large.astype(np.float32)
        np.linalg.cholesky(large)
        assert fates() == STAYED | {"cholesky": {"policy": 1}}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"policy": "missing.json"}, "missing.json"),
        ({"split": "abacus"}, "abacus"),
        ({"split": "cuda:63"}, "cuda:63"),
        ({"split": "cpu=half"}, "cpu=half"),
        ({"split": {"cpu": "all"}}, "a split is such as .*'all'"),
        ({"split": ["cpu"]}, "a split is such as"),
        ({"split": {0: 1}}, "unknown device '0'"),
        ({"split": {"cpu": 0.5}}, "share"),
        ({"split": {}}, "device|count"),
        ({"split": "cpu", "db": "runs.db"}, "only one"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(arguments: dict[str, Any], cause: str) -> None:
    with pytest.raises(splitpoint.InputError, match=cause):
        splitpoint.accelerate(**arguments)
    assert fate_of_a_product() == {}
    with splitpoint.accelerate(split="cpu"):
        with pytest.raises(splitpoint.InputError, match=cause):
            splitpoint.accelerate(**arguments)
        assert fate_of_a_product() == OFFLOADED


def test_a_file_in_place_of_the_switch_is_refused() -> None:
    file: Any = "policy.json"
    with pytest.raises(TypeError, match="by name"):
        splitpoint.accelerate(file)


def test_without_a_policy_it_says_once_how_to_make_one() -> None:
    output = output_of("""
import numpy as np, splitpoint
splitpoint.accelerate()
print(splitpoint.accelerate())
print(np.linalg.inv(2 * np.eye(600))[0, 0], splitpoint.counters()["inv"].stayed)
""")
    assert output.count("call splitpoint.tune()") == 1
    assert "until a policy offloads" in output
    assert "0.5 {'policy': 1}" in output


def test_only_a_stored_policy_is_read_again_after_tuning(monkeypatch: pytest.MonkeyPatch) -> None:
    databases: list[bytes | None] = []
    monkeypatch.setattr(_native, "use_stored_policy", databases.append)
    database = bytes(Path("runs.db").absolute())
    with splitpoint.accelerate(db="runs.db"):
        monkeypatch.chdir("..")
        _accelerate.reload_policy()
    with splitpoint.accelerate(split="cpu"):
        _accelerate.reload_policy()
    assert databases == [database, database]


def test_counters_add_up_and_print() -> None:
    fates()
    assert "No matrix product" in str(splitpoint.counters())
    with splitpoint.accelerate(split="cpu"):
        A @ A, A @ A[0], A @ A[1], A[::-1] @ A
    counter = splitpoint.counters()["matmul"]
    assert (counter.calls, counter.offloaded, counter.stayed) == (4, 1, {"shape": 2, "strides": 1})
    assert 0 < counter.offloaded_seconds < counter.seconds
    assert 0 <= counter.setup_seconds <= counter.seconds
    row = str(splitpoint.counters()).splitlines()[1]
    assert row.split()[:3] == ["matmul", "4", "1"]
    assert row.endswith("2: stacked, a vector, empty or mismatched; 1: strides that BLAS cannot take")


def test_threads_get_their_own_results_while_counters_are_read() -> None:
    def work(scale: int) -> tuple[float, int]:
        return float(np.trace(solve(A, (scale * A) @ np.eye(40)))), splitpoint.counters()["solve"].calls

    with ThreadPoolExecutor(4) as pool:
        found, counted = accelerated("cpu", lambda: list(pool.map(work, range(1, 61))))
    assert [trace for trace, _ in found] == pytest.approx([40 * scale for scale in range(1, 61)])
    assert max(calls for _, calls in found) == 60
    assert counted == {"solve": {"offloaded": 60}, "matmul": {"offloaded": 60}}


def test_it_may_be_switched_while_other_threads_compute() -> None:
    expected = np.linalg.inv(A)
    with ThreadPoolExecutor(2) as pool:
        inverses = [pool.submit(np.linalg.inv, A) for _ in range(200)]
        while not inverses[-1].done():
            splitpoint.accelerate(split="cpu")
            splitpoint.accelerate(False)
    for inverse in inverses:
        np.testing.assert_allclose(inverse.result(), expected, atol=1e-15)


def test_the_gil_is_released() -> None:
    a = dominant(300)
    go = threading.Event()
    woken: list[bool] = []
    other = threading.Thread(target=lambda: woken.append(go.wait()))
    other.start()

    def compute_until_woken() -> bool:
        go.set()
        for _ in range(500):
            np.linalg.cholesky(a)
            if woken:
                return True
        return False

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that only a call that releases the GIL lets the other thread run.
    try:
        was_woken, counted = accelerated("cpu", compute_until_woken)
    finally:
        sys.setswitchinterval(interval)
        go.set()
        other.join()
    assert was_woken
    assert list(counted["cholesky"]) == ["offloaded"]


DAEMONS = """
import os, signal, threading, time, numpy as np, splitpoint
splitpoint.accelerate(split={device!r})
a = np.eye(250) + 0.01
def work():
    while True:
        np.linalg.inv(a)
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
while splitpoint.counters()["inv"].offloaded < 3:
    time.sleep(0.01)
"""


@pytest.mark.parametrize(("kind", "tries"), [("cpu", 1), ("accelerator", 8)])
def test_python_may_end_while_daemon_threads_compute(kind: str, tries: int) -> None:
    # An exit that does not wait for the calls crashes in the driver only now and then.
    for _ in range(tries):
        assert output_of(DAEMONS.format(device=device_of(kind))) == ""


def test_a_forked_child_does_not_wait_for_the_threads_of_its_parent() -> None:
    ending = "print(os.wait()[1]) if os.fork() else signal.alarm(30)"
    assert output_of(DAEMONS.format(device=device_of("accelerator")) + ending) == "0\n"


def test_forked_children_compute_before_and_after_the_parent(policy_from_64: Path) -> None:
    output = output_of(f"""
import multiprocessing, numpy as np, splitpoint
def start():
    splitpoint.accelerate(policy={str(policy_from_64)!r})
def work(scale):
    splitpoint.counters(reset=True)
    trace = float(np.trace(np.eye(64) @ (scale * np.eye(64))))
    return trace, splitpoint.counters()["matmul"].stayed
def children(initializer=None):
    with multiprocessing.get_context("fork").Pool(2, initializer) as pool:
        return pool.map(work, [1, 2])
print(children(start))
start()
print(work(3), children(), work(4), sep="\\n")
splitpoint.accelerate(split="cpu")
print(work(5), children())
""")
    assert output.splitlines() == [
        "[(64.0, {}), (128.0, {})]",
        "(192.0, {})",
        "[(64.0, {'forked': 1}), (128.0, {'forked': 1})]",
        "(256.0, {})",
        "(320.0, {}) [(64.0, {}), (128.0, {})]",
    ]


def test_a_forked_child_counts_only_its_own_calls() -> None:
    output = output_of("""
import os, numpy as np, splitpoint
splitpoint.accelerate(split="cpu")
np.eye(2) @ np.eye(2), np.eye(2) @ np.eye(2)
if os.fork():
    os.wait()
np.eye(2) @ np.eye(2)
print(splitpoint.counters()["matmul"].calls)
""")
    assert output.split() == ["1", "3"]


def test_switching_off_before_numpy_is_imported_leaves_it_alone() -> None:
    assert "0 True" in output_of("""
import sys, splitpoint
finders = list(sys.meta_path)
splitpoint.accelerate(split="cpu")
splitpoint.accelerate(False)
import numpy as np
np.eye(2) @ np.eye(2)
print(splitpoint.counters()["matmul"].calls, sys.meta_path == finders)
""")
