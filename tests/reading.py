"""Read a single file, as a build would."""

from matchpaper.readers.files import Reader
from matchpaper.readers.soccer.sources import Source


def read_file(kind, path, name):
    return Reader(kind).read(Source((name,)), [path])
