"""DataFrames of the command line's CSV and JSON, whose dtypes do not depend on the values."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ._errors import InputError

# The CSV's columns in its order, as name:kind. Text needs no kind.
_POINTS = """
    run:int64 workload precision m:int64 n:int64 k:int64 devices strategy share:float median_s:float
    ci_low_s:float ci_high_s:float samples:int64 gflops:float error:float status name point:int64
    shares:numbers chunks:Int64 launch_order series memory threads:Int64 cold_s:float tile:Int64 computes_in
    ended_shares:numbers transfer uploaded_bytes:Int64 downloaded_bytes:Int64 minimum_bytes:Int64
    device_memory_bytes:Int64 out_of_core:boolean clock_mhz:float power_w:float energy_j:float labels:words
    message transpose_a:boolean transpose_b:boolean alpha:scalar beta:scalar untrusted started:time
    run_status run_uid method block:Int64 batch:Int64 vectors:Int64 chain_steps:Int64 expression extents
    conjugate_a:boolean conjugate_b:boolean accuracy:float rhs:Int64 positive_definite:boolean
    on_right:boolean values_only:boolean device_memory_cap_bytes:Int64 host asked_method emulated:float
    declined:float moduli:Int64 emulation_by_device
"""
_RUNS = """
    id:int64 started:time name status workload precision memory sizes:object devices point_count:int64
    top_gflops:float tags:object notes untrusted baseline:bool message duration_s:float source host
    device_names:object bad_point_count:int64 top_is_equivalent:bool emulation_accuracy:float uid
"""
_VERDICTS = """
    run:int64 m:int64 n:int64 k:int64 verdict share:float median_s:float gflops:float gain:float
    gain_low:float gain_high:float sentence detail workload precision memory threads:Int64 devices
    device_memory_cap_bytes:Int64 point:Int64 strategy method block:Int64 ci_low_s:float ci_high_s:float
    share_low:float share_high:float single_device confirmed:boolean busy_gain:float busy_gain_low:float
    busy_gain_high:float emulation_gain:float emulation_gain_low:float emulation_gain_high:float
    needs_samples:boolean model_error:float
"""
_DEVICES = """
    id name available:bool default:bool reason memory_bytes:Int64 compute_units:Int64 library kernel driver
    link peak_gflops:object unsupported:object slice_sizes:object
"""
# The apostrophe that the CSV puts before text which a spreadsheet would take for a formula.
_FORMULA_GUARD = r"^'([' \t\r\n]*[-=+@])"


def _kinds(columns: str) -> dict[str, str]:
    return {name: kind or "text" for name, _, kind in (word.partition(":") for word in columns.split())}


def _typed(values: list[Any], kind: str) -> "pd.Series[Any]":
    """None stands for what is unknown."""
    if kind == "text":
        return pd.Series([value or "" for value in values], dtype=str)
    if kind == "time":
        times = pd.to_datetime(pd.Series(values, dtype=object), format="ISO8601", utc=True, errors="coerce")
        return times.astype("datetime64[s, UTC]")
    if kind == "scalar":
        kind = "complex" if any(value and value.imag for value in values) else "float"
        values = [
            float("nan") if each is None else each if kind == "complex" else each.real for each in values
        ]
    return pd.Series(values, dtype="object" if kind in ("numbers", "words") else kind)


def _parsed(field: str, kind: str) -> Any:
    if kind in ("numbers", "words"):
        return tuple(map(float if kind == "numbers" else str, field.split()))
    if not field or kind in ("text", "time"):
        return field or None
    if kind == "boolean":
        return field == "true"
    if kind == "scalar":
        return complex(field.replace("i", "j"))
    return float(field) if kind == "float" else int(field)


def _frame(rows: Iterable[Mapping[str, Any]], columns: str) -> pd.DataFrame:
    rows = list(rows)
    return pd.DataFrame(
        {key: _typed([row.get(key) for row in rows], kind) for key, kind in _kinds(columns).items()}
    )


def points(exports: Iterable[bytes]) -> pd.DataFrame:
    kinds = _kinds(_POINTS)
    columns: dict[str, list[Any]] = {name: [] for name in kinds}
    for export in exports:
        fields = pd.read_csv(io.BytesIO(export), dtype=str, na_filter=False, encoding_errors="replace")
        if "median_s" not in fields:
            raise InputError("runs of probes and profiles of programs have no points; see their `document`")
        for name, kind in kinds.items():
            unguarded = fields[name].str.replace(_FORMULA_GUARD, r"\1", regex=True)
            columns[name] += [_parsed(field, kind) for field in unguarded.tolist()]
    frame = pd.DataFrame({name: _typed(columns[name], kind) for name, kind in kinds.items()})
    # The time of a wrong result must not win a comparison.
    frame.loc[frame["status"] == "wrong", ["median_s", "ci_low_s", "ci_high_s", "gflops"]] = float("nan")
    return frame


def runs(summaries: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    rows = (
        {
            **run,
            "sizes": tuple((size["m"], size["n"], size["k"]) for size in run["sizes"]),
            "devices": ",".join(run["devices"]),
            "tags": tuple(run["tags"]),
            "device_names": tuple(run["device_names"]),
            "untrusted": "no reason given" if run["untrusted"] == "" else run["untrusted"],
        }
        for run in summaries
    )
    return _frame(rows, _RUNS).set_index("id")


def runs_in(given: Iterable[object], db: str | None) -> tuple[Iterable[object], str | None]:
    """The ids and the database of one or more rows of `runs`. Any other collection stands for itself."""
    if isinstance(given, pd.DataFrame):
        if given.index.name != "id":
            raise InputError("a DataFrame of runs must be indexed by id, as that of runs() is")
        return given.index, given.attrs.get("db", db)
    if isinstance(given, pd.Series) and "uid" in given.index:
        return [given.name], given.attrs.get("db", db)
    return given, db


def verdicts(documents: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    rows = (
        {
            **{key: run["plan"][key] for key in ("workload", "precision", "memory")},
            "run": run["id"],
            "threads": run["plan"]["threads"] or None,
            "devices": ",".join(run["plan"]["devices"]),
            "device_memory_cap_bytes": run["plan"]["device_memory"] or None,
            **best,
        }
        for run in documents
        for best in run["best"]
    )
    return _frame(rows, _VERDICTS)


def devices(hardware: Mapping[str, Any]) -> pd.DataFrame:
    rows = [{**each, "available": True} for each in hardware["devices"]]
    rows += [
        {"id": each["name"], "reason": each["reason"], "available": False} for each in hardware["unavailable"]
    ]
    for row in rows:
        row["default"] = row["id"] in hardware["default_devices"]
    return _frame(rows, _DEVICES).set_index("id")
