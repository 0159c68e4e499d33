import pytest
from jinja2 import TemplateError

from matchpaper.publish.numbers import est, given, listed, num, pct, pvalue, sig, signed
from matchpaper.publish.templates import literal


def test_numbers_read_as_print():
    assert [num(-0.004, 2), num(-1234.56, 1), num("Infinity"), num(None)] == [
        "0.00",
        "−1,234.6",
        "∞",
        "–",
    ]
    assert [signed(0.004, 2), signed(10), signed(-0.5, 1)] == ["0.00", "+10", "−0.5"]
    assert [sig(0.012345), sig(12345.6), pct(0.5361, 1)] == ["0.0123", "12,346", "53.6%"]
    assert est({"value": 0.5, "low": 0.25, "high": 0.75}, 0, "pct") == "50% (25% to 75%)"
    assert [pvalue(0).split(), pvalue(0.0412).split()] == [["p", "<", "0.001"], ["p", "=", "0.041"]]
    assert [given(1234567), given(-0.00001), given(0.1 + 0.2)] == ["1,234,567", "−0.00001", "0.3"]
    assert sig(9.996) == "10.0"
    assert listed("abc") == "a, b and c"


@pytest.mark.parametrize("value", [0.1, None])
def test_an_unformatted_value_cannot_reach_the_text(value):
    with pytest.raises(TemplateError, match="needs a filter"):
        literal(value)
