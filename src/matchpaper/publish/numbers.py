"""Format findings as text. Each function is also a filter in templates."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

Number = float | str | None  # findings hold infinity as text, and null for no value
MISSING = "–"


def num(value: Number, digits: int = 0, sign: str = "") -> str:
    """Return 1,234.5, with a true minus sign and never a negative zero."""
    if value is None:
        return MISSING
    return f"{float(value):{sign}z,.{digits}f}".replace("inf", "∞").replace("-", "−")


def signed(value: Number, digits: int = 0) -> str:
    """Return +1.5 or −1.5, and zero without a sign."""
    text = num(value, digits, "+")
    return text if text.strip("+0.") else text[1:]


def pct(value: Number, digits: int = 0) -> str:
    """Return a proportion as 53.6%."""
    return MISSING if value is None else f"{num(100 * float(value), digits)}%"


def sig(value: Number, figures: int = 3) -> str:
    """Return a number to some significant figures, with all its whole digits and no exponent."""
    if value is None:
        return MISSING
    exponent = f"{float(value):.{figures - 1}e}".partition("e")[2] or "0"
    return num(value, max(0, figures - 1 - int(exponent)))


_STYLES: dict[str, Callable[[Number, int], str]] = {
    "num": num,
    "signed": signed,
    "pct": pct,
    "sig": sig,
}


def span(estimate: Mapping[str, Number], digits: int = 0, style: str = "num") -> str:
    """Return an estimate's interval as 1.2 to 3.4."""
    if estimate["low"] is None:
        return MISSING
    return " to ".join(_STYLES[style](estimate[end], digits) for end in ("low", "high"))


def est(estimate: Mapping[str, Number], digits: int = 0, style: str = "num") -> str:
    """Return an estimate with its interval, as 2.3 (1.2 to 3.4)."""
    if estimate["value"] is None:
        return MISSING
    return f"{_STYLES[style](estimate['value'], digits)} ({span(estimate, digits, style)})"


def points(estimate: Mapping[str, Number], digits: int = 1) -> str:
    """Return a difference of proportions in percentage points, as +2.3 (+1.2 to +3.4)."""
    ends = {end: estimate[end] for end in ("value", "low", "high")}
    return est({end: x and 100 * float(x) for end, x in ends.items()}, digits, "signed")


def pvalue(value: float | None, bare: bool = False) -> str:
    """Return p = 0.04 or p < 0.001; for a table, without the letter."""
    if value is None:
        return MISSING
    if value < 0.001:
        return "<\u00a00.001" if bare else "p\u00a0<\u00a00.001"
    text = num(value, 3 if value < 0.1 else 2)
    return text if bare else f"p\u00a0=\u00a0{text}"


def day(value: str, short: bool = False) -> str:
    """Return an ISO date as 7 March 2021, or as 7 Mar 2021."""
    when = date.fromisoformat(value)
    return f"{when.day} {when:{'%b' if short else '%B'}} {when.year}"


def plural(count: int, one: str, many: str = "") -> str:
    """Return 1 match or 1,200 matches."""
    return f"{num(count)} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[Any]) -> str:
    """Return a, b and c."""
    *most, last = [str(item) for item in items] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def years(seasons: list[int]) -> str:
    """Return 2017 or 2017 to 2022."""
    return str(seasons[0]) if seasons[0] == seasons[-1] else f"{seasons[0]} to {seasons[-1]}"


def given(value: Number) -> str:
    """Return a number with just the digits that it was written with."""
    if value is None:
        return MISSING
    return f"{Decimal(f'{float(value):.12g}'):,f}".replace("-", "−")


def decimals(value: Number) -> int:
    """Return how many decimal places a number was written with."""
    return len(given(value).partition(".")[2])


def tally(count: int) -> str:
    """Return a count for prose, with zero as "none"."""
    return num(count) if count else "none"


def label(name: str) -> str:
    """Return a name such as centre_bounce as a heading: Centre bounce."""
    words = re.sub(r"_(in|up|off|on)$", r"-\1", name).replace("_", " ")
    return words[:1].upper() + words[1:]


def uncapitalize(heading: str) -> str:
    """Return a label for the middle of a sentence."""
    return heading[:1].lower() + heading[1:]


def setting(value: Any) -> str:
    """Return a value from the study file on one line."""
    if isinstance(value, dict):
        parts = (
            f"{key} {setting(item)}" for key, item in value.items() if item not in (None, [], {})
        )
        return f"({', '.join(parts)})"
    return ", ".join(map(setting, value)) if isinstance(value, list) else str(value)


_NUMBERS = (num, signed, pct, sig, given, decimals, span, est, points, pvalue)
_WORDS = (day, plural, tally, listed, years, label, uncapitalize, setting)
FILTERS: dict[str, Callable[..., object]] = {
    function.__name__: function for function in (*_NUMBERS, *_WORDS)
}
