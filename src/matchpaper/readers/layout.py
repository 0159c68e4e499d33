"""Find a table's headings, tell its format from them, and parse the rows below."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from matchpaper.errors import UserError
from matchpaper.readers.content import Content, Line, Sheet, split
from matchpaper.readers.dates import infer_day_first
from matchpaper.readers.row import Record, Row
from matchpaper.tables.names import letters

SEPARATORS = ",;\t|"
MAX_TITLE_ROWS = 50
TOTALS = "Rows of totals"
_OPEN_QUOTE = "a quotation mark is not closed. Close or remove it."
_NEAR_MISS = 2 / 3  # a sheet with more than this share of another's headings was meant to be read

Headings = Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Header:
    """The headings that each field of a format may have, best first."""

    required: Headings
    optional: Headings = field(default_factory=dict)

    def columns(self, cells: Sequence[str]) -> dict[str, int]:
        """Return the position of each field whose heading is among the cells."""
        positions = {letters(cell): position for position, cell in enumerate(cells)}
        return {
            name: found[0]
            for name, headings in {**self.required, **self.optional}.items()
            if (found := [positions[key] for key in map(letters, headings) if key in positions])
        }

    def missing(self, cells: Sequence[str]) -> list[str]:
        """Return the required headings that are not among the cells."""
        columns = self.columns(cells)
        return [headings[0] for name, headings in self.required.items() if name not in columns]


@dataclass(frozen=True)
class Layout(Header):
    """A format that is read one row at a time."""

    parse: Callable[[Row], Record]


@dataclass(frozen=True)
class Table:
    """The lines below a row of headings, with each field's position and heading."""

    body: Sheet
    columns: Mapping[str, int]
    headings: Mapping[str, str]
    day_first: bool | None

    def row(self, where: str, cells: Sequence[str]) -> Row:
        """Return a line with its cells named."""
        named = {name: cells[i] for name, i in self.columns.items() if i < len(cells)}
        return Row(where, named, self.headings, self.day_first)

    def is_total(self, where: str, cells: Sequence[str]) -> bool:
        """Return whether a line adds up the others."""
        if not _is_total(cells[0]):
            return False
        return _is_total(self.row(where, cells).cells.get("date") or "total")


Format = TypeVar("Format", bound=Header)


def parse_table(content: Content, layouts: Sequence[Layout]) -> list[Record]:
    """Parse every sheet that has the headings of a layout, by the first layout that fits."""
    return [
        {"row": where, "left_out": TOTALS}
        if table.is_total(where, cells)
        else {"row": where, **layout.parse(table.row(where, cells))}
        for layout, table in find_tables(content, layouts)
        for where, cells in table.body
    ]


def find_tables(content: Content, layouts: Sequence[Format]) -> list[tuple[Format, Table]]:
    """Return the table on every sheet that has known headings, with the first format that fits."""
    sheets = [_split_best(content, layouts)] if isinstance(content, str) else content
    headers = [(sheet, _find_header(sheet, layouts)) for sheet in sheets]
    tables = [(sheet, *found) for sheet, found in headers if found]
    top = [line for sheet in sheets for line in sheet[:MAX_TITLE_ROWS] if any(line[1])]
    if top and not tables:
        raise _no_header(top, layouts)
    for sheet in (sheet for sheet, found in headers if not found):
        _require_unrelated(sheet[:MAX_TITLE_ROWS], [layout for *_, layout in tables])
    return [
        (layout, _table(sheet[start], sheet[start + 1 :], layout))
        for sheet, start, layout in tables
    ]


def _split_best(text: str, layouts: Sequence[Header]) -> Sheet:
    """Split by the separator that uncovers the most known headings."""

    def headings_found(separator: str) -> int:
        top = islice(split(text[:20_000], separator), MAX_TITLE_ROWS)
        return max((len(lay.columns(cells)) for _, cells in top for lay in layouts), default=0)

    # The blank line that is added stays one unless a quotation swallows it.
    *lines, (where, last) = split(text + "\n\n", max(SEPARATORS, key=headings_found))
    if last:
        raise UserError(f"{where}: {_OPEN_QUOTE}")
    return lines


def _find_header(sheet: Sheet, layouts: Sequence[Format]) -> tuple[int, Format] | None:
    for position, (_, cells) in enumerate(sheet[:MAX_TITLE_ROWS]):
        for layout in layouts:
            if not layout.missing(cells):
                return position, layout
    return None


def _no_header(lines: Iterable[Line], layouts: Sequence[Header]) -> UserError:
    """Say what the likeliest row of headings lacks. The last layout is the one to recommend."""
    candidates = [
        (where, layout.missing(cells), len(layout.required))
        for where, cells in lines
        for layout in reversed(layouts)
    ]
    where, missing, required = max(candidates, key=lambda c: c[2] - len(c[1]))
    if required - len(missing) < 2:
        wanted = ", ".join(layouts[-1].missing([]))
        return UserError(f"has no row of headings that matchpaper knows. Start it with: {wanted}.")
    return UserError(f"{where}: the headings lack {', '.join(missing)}. Add or rename the columns.")


def _require_unrelated(top: Sheet, used: Sequence[Header]) -> None:
    """Refuse to pass over a sheet that differs from the others by a mistyped heading or two."""
    for layout in used:
        most_missing = (1 - _NEAR_MISS) * len(layout.required)
        if any(len(layout.missing(cells)) < most_missing for _, cells in top):
            raise _no_header(top, [layout])


def _table(header: Line, body: Sheet, layout: Header) -> Table:
    titles = header[1]
    columns = layout.columns(titles)
    headings = {name: titles[position] for name, position in columns.items()}
    _require_unique(header, headings.values())
    # Headings recur where files were pasted end to end.
    body = [(where, cells) for where, cells in body if any(cells) and cells != titles]
    dated = [position for name, position in columns.items() if name.endswith("date")]
    day_first = infer_day_first({cells[i] for _, cells in body for i in dated if i < len(cells)})
    for where, cells in body:
        if "\n" in "".join(cells):
            _require_no_swallowed_rows(where, cells, len(layout.required))
        _require_alignment(where, cells, len(titles))
    return Table(body, columns, headings, day_first)


def _is_total(cell: str) -> bool:
    return cell.lower().rstrip(":") in ("total", "totals", "grand total")


def _require_unique(header: Line, used: Iterable[str]) -> None:
    where, titles = header
    counts = Counter(map(letters, titles))
    for title in used:
        if counts[letters(title)] > 1:
            raise UserError(f"{where}: two columns are headed {title!r}. Remove or rename one.")


def _require_alignment(where: str, cells: list[str], width: int) -> None:
    if any(cells[width:]):
        raise UserError(
            f"{where}: has {len(cells)} cells under {width} headings. "
            "Put quotation marks round any value that contains the separator."
        )
    if len(cells) == 1 and _is_row(cells[0], width):
        raise UserError(f"{where}: is all in one cell. Separate it as the headings are separated.")


def _require_no_swallowed_rows(where: str, cells: list[str], width: int) -> None:
    """Refuse a stray quotation mark that a later row's has closed."""
    later_lines = (line for cell in cells for line in cell.split("\n")[1:])
    if any(_is_row(line, width) for line in later_lines):
        raise UserError(f"{where}: {_OPEN_QUOTE}")


def _is_row(text: str, width: int) -> bool:
    return max(map(text.count, SEPARATORS)) >= width - 1
