"""`tune`, and what it means for an active `accelerate`."""

import json
from pathlib import Path

import numpy as np
import pytest
import splitpoint
from splitpoint import _command, _native


@pytest.mark.parametrize("status", [0, 1])
def test_the_policy_is_read_again_however_tuning_ends(status: int, monkeypatch: pytest.MonkeyPatch) -> None:
    fake = Path("fake-cli").absolute()
    fake.write_text(f"""#!/bin/sh\necho "$@" >asked; echo '{{"sentence": "It ended."}}'; exit {status}\n""")
    fake.chmod(0o755)
    monkeypatch.setattr(_command, "COMMAND_LINE", str(fake))
    readings: list[bool] = []
    monkeypatch.setattr(_native, "use_stored_policy", lambda _: readings.append(Path("asked").exists()))
    with splitpoint.accelerate():
        try:
            ending: object = splitpoint.tune(time=5)
        except splitpoint.Error as error:
            ending = error
    assert (
        isinstance(ending, splitpoint.Error if status else splitpoint.Tuning) and str(ending) == "It ended."
    )
    assert Path("asked").read_text() == "tune --json --time=5\n"
    assert readings == [False, True]


def test_tuning_needs_an_accelerator() -> None:
    with pytest.raises(splitpoint.InputError, match="accelerator"):
        splitpoint.tune(devices="cpu")


def test_after_tuning_a_gpu_takes_a_large_product() -> None:
    if "cuda:0" not in splitpoint.devices().query("available").index:
        pytest.skip("there is no CUDA device")
    a = np.ones((4096, 4096))
    with splitpoint.accelerate(db="tuned.db"):
        tuning = splitpoint.tune(db="tuned.db", output="policy.json", time=10)
        splitpoint.counters(reset=True)
        assert (a @ a == 4096).all()
    assert splitpoint.counters()["matmul"].offloaded == 1
    assert tuning.document["policy"] == json.loads(Path("policy.json").read_text())
