"""Set recomputed numbers beside a paper's own."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np


def agree(paper: Path, found: Mapping[str, float], rtol: float) -> bool:
    """Print each number beside the one at its dotted place in the findings. Say if all agree."""
    findings = json.loads((paper / "findings.json").read_bytes())
    close = []
    for place, ours in found.items():
        stated = findings
        for key in place.split("."):
            stated = stated[int(key) if isinstance(stated, list) else key]
        close.append(np.isclose(ours, stated, rtol=rtol))
        print(f"{place:56} {ours:12.5f} {stated:12.5f} {'' if close[-1] else 'DIFFERS'}")
    return all(close)
