"""A service's folder, and the record that tells downloads from the user's own files."""

import hashlib
import json
import os
from contextlib import suppress
from datetime import date
from pathlib import Path

RECORD = ".fetched.jsonl"


class Store:
    """The files under one folder. A file is ours only while its checksum is in the record."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = folder / RECORD
        self._dates: dict[tuple[str, str], date] = {}
        lines = (self.record.read_bytes() if self.record.exists() else b"").split(b"\n")
        self._torn = bool(lines[-1])
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):  # cut short by a kill or a full disk
                entry = json.loads(line)
                self._dates[entry["path"], entry["sha256"]] = date.fromisoformat(entry["date"])

    def has(self, path: str) -> bool:
        """Return whether anything is at a path."""
        return os.path.lexists(self.folder / path)

    def read(self, path: str) -> bytes:
        """Return a file's content."""
        return (self.folder / path).read_bytes()

    def fetched_on(self, path: str) -> date | None:
        """Return when a file was downloaded, or None if the user made, linked or edited it."""
        if (self.folder / path).is_symlink():
            return None
        return self._dates.get((path, _checksum(self.read(path))))

    def save(self, path: str, body: bytes, url: str, today: date) -> None:
        """Write a file whole or not at all, unless one of the user's is there."""
        if self.has(path) and not self.fetched_on(path):
            return
        target = self.folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                file.write(body)
                file.flush()
                os.fsync(file.fileno())
            # Recorded first, so that a kill cannot leave a download that passes for the user's.
            self._note(path, _checksum(body), url, today)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def _note(self, path: str, checksum: str, url: str, today: date) -> None:
        entry = {"path": path, "url": url, "sha256": checksum, "date": today.isoformat()}
        with self.record.open("a", encoding="utf-8") as record:
            record.write("\n" * self._torn + json.dumps(entry) + "\n")
        self._torn = False
        self._dates[path, checksum] = today


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()
