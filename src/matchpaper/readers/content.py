"""Turn a file into text or sheets of cells, whatever program saved it."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import charset_normalizer
import pandas as pd
from python_calamine import CalamineError

from matchpaper.errors import UserError

# Each line is where it is in the file, such as "row 12", and the text of its cells.
Line = tuple[str, list[str]]
Sheet = list[Line]
Content = str | list[Sheet]
Unpack = Callable[[object], tuple[str, object]]

MAX_MEGABYTES = 50
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def squiggle_items(document: object) -> tuple[str, object]:
    """Return what to call a JSON document's items, and the items: bare, or Squiggle's."""
    if not isinstance(document, dict):
        return "item", document
    noun = "tip" if "tips" in document else "game"
    if f"{noun}s" not in document:
        raise UserError('is JSON with no list of "games" or "tips". Check what was downloaded.')
    return noun, document[f"{noun}s"]


def load(path: Path, *, pages: bool = False, unpack: Unpack = squiggle_items) -> Content:
    """Return the sheets of a workbook or JSON file, or the text of any other.

    A web page is an error unless `pages` are expected. `unpack` finds the rows of JSON.
    """
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"is larger than {MAX_MEGABYTES} MB. Split it into several files.")
    data = path.read_bytes()
    if data.startswith(WORKBOOK_SIGNATURES):
        return _workbook_sheets(data)
    # Scoring is turned off, as it can rate valid UTF-8 below its garbled reading in Windows-1252.
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=1, language_threshold=1
    ).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise UserError("is neither text nor a workbook. Save it as CSV (UTF-8) or Excel.")
    if is_page(text) and not pages:
        raise UserError("is a web page or XML, not a table. Download it again, or save it as CSV.")
    return _json_sheets(text, unpack) if re.match(r"\s*(\{|\[\s*[]\[{])", text) else text


def is_page(text: str) -> bool:
    """Return whether the text is HTML or XML."""
    return bool(re.match(r"\s*<", text))


def split(text: str, separator: str) -> Iterator[Line]:
    """Yield the lines of delimited text, numbered as an editor shows them."""
    lines = io.StringIO(text.replace("\ufeff", ""), newline=None)  # files joined keep their marks
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield f"row {start}", list(map(str.strip, cells))
            start = reader.line_num + 1
    except csv.Error:
        raise UserError(f"row {start}: a cell is far too long. Close its quotation mark.") from None


def _workbook_sheets(data: bytes) -> list[Sheet]:
    try:
        book = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except (CalamineError, ValueError) as problem:
        raise UserError(
            f"is not a readable workbook ({problem}). Save it again as Excel or CSV."
        ) from None
    return [
        [
            (f"row {n} of sheet {name}" if len(book) > 1 else f"row {n}", list(map(_cell, cells)))
            for n, cells in enumerate(sheet.to_numpy().tolist(), start=1)
        ]
        for name, sheet in book.items()
    ]


def _json_sheets(text: str, unpack: Unpack) -> list[Sheet]:
    """Lay out a list of objects as one sheet."""
    noun, items = unpack(_parse_json(text))
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise UserError(f'is JSON with no list of "{noun}s". Check what was downloaded.')
    keys = list(dict.fromkeys(key for item in items for key in item))
    lines = [
        (f"{noun} {n}", [_cell(item.get(key)) for key in keys])
        for n, item in enumerate(items, start=1)
    ]
    return [[(f"{noun} 1", keys), *lines]]


def _parse_json(text: str) -> object:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as problem:
        raise UserError(
            f"line {problem.lineno}, column {problem.colno}: the JSON is broken or cut short "
            f"({problem.msg}). Download it again."
        ) from None
    except RecursionError:
        raise UserError("is JSON nested far too deeply. Check what was downloaded.") from None


def _cell(value: object) -> str:
    return "" if value is None else str(value).strip()
