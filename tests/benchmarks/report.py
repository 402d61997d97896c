"""The benchmark's output: Markdown tables of ratios, and their places in docs/performance.md."""

import importlib.metadata
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import Bench, Row, duration

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
WRONG = "**Wrong:**"
PEERS = {
    "NumPy": "numpy",
    "SciPy": "scipy",
    "JAX": "jax",
    "PyTorch": "torch",
    "POT": "pot",
    "scikit-learn": "scikit-learn",
    "NumPyro": "numpyro",
    "Polars": "polars",
}


def machine(bench: Bench) -> list[str]:
    processor = Path("/proc/cpuinfo").read_text()
    name, family = (
        re.findall(rf"{key}\s*: (.*)", processor)[0] for key in ("model name", "cpu family")
    )
    vectors = "AVX-512" if "avx512f" in processor else "AVX2" if "avx2" in processor else "no AVX"
    version = subprocess.check_output([bench.cached("CMAKE_CXX_COMPILER"), "--version"], text=True)
    compiler = version.splitlines()[0]
    peers = [f"{peer} {importlib.metadata.version(key)}" for peer, key in PEERS.items()]
    stan = subprocess.check_output([Path(os.environ["CMDSTAN"], "bin/stanc"), "--version"])
    peers.append(f"CmdStan {re.findall(r'[0-9]+[.][0-9.]+', stan.decode())[0]}")
    return [
        f"- **Machine:** {bench.threads} cores of {name} (family {family}), with {vectors}.",
        f"- **Compiler:** {compiler}.",
        f"- **Peers:** {', '.join(peers)}.",
    ]


def ratio_text(ratio: float, as_share: bool) -> str:
    if as_share:
        return f"{ratio:.0%}"
    return f"{ratio:.1f}x" if ratio < 20 else f"{ratio:,.0f}x"


def cells(row: Row) -> list[str]:
    peers = sorted(row.peers.items(), key=lambda peer: peer[1].seconds)
    times = [f"{name} {duration(peer.seconds)}" for name, peer in peers]
    notes = [
        f"{WRONG} {row.ours.value!r} against {name} {peer.value!r}"
        for name, peer in peers
        if not row.agrees(row.ours.value, peer.value)
    ]
    notes += [row.note, ", ".join(times[1:])]
    ratio = aim = ""
    if peers:
        value = peers[0][1].seconds / row.ours.seconds
        ratio = ratio_text(value, row.is_limit)
        aim = "" if row.aim is None else ratio_text(row.aim, row.is_limit)
        if row.aim is not None and value < row.aim and ratio != aim:
            ratio = f"**{ratio}**"
    fastest = times[0] if peers else ""
    return [
        row.name,
        duration(row.ours.seconds),
        fastest,
        ratio,
        aim,
        "; ".join(filter(None, notes)),
    ]


def table(rows: Iterable[Row]) -> Iterator[str]:
    yield "| Work | divfit | Against | Ratio | Aim | Notes |"
    yield "|---|---|---|---|---|---|"
    for row in rows:
        yield f"| {' | '.join(cells(row))} |"


def update_page(name: str, lines: list[str]) -> None:
    """Replaces what stands between the page's two marks with this name."""
    before, mark, rest = PAGE.read_text().partition(f"<!-- {name} -->\n")
    _, end, after = rest.partition(f"<!-- /{name} -->")
    if not end:
        raise ValueError(f"{PAGE} has no place for {name}")
    PAGE.write_text(before + mark + "\n" + "\n".join(lines) + "\n\n" + end + after)
