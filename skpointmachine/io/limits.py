"""The size past which a source is refused before it is read."""

import zipfile
from pathlib import Path

MAX_BYTES = 16 * 2**30
MAX_SAMPLES = 2_000_000_000


class TooLargeError(ValueError):
    """A source is past the size limit."""


def check_size(origin: object, *, n_bytes: int = 0, n_samples: int = 0) -> None:
    """Refuse a source that is past either limit."""
    if n_bytes > MAX_BYTES or n_samples > MAX_SAMPLES:
        size = f"{n_bytes:,} bytes" if n_bytes > MAX_BYTES else f"{n_samples:,} values"
        raise TooLargeError(
            f"{origin}: {size} is past the limit of {MAX_BYTES / 2**30:g} GiB or "
            f"{MAX_SAMPLES:,} values. Read it in parts."
        )


def check_unzipped_size(path: Path) -> None:
    """Refuse an archive by the size that it would unpack to."""
    with zipfile.ZipFile(path) as archive:
        check_size(path, n_bytes=sum(member.file_size for member in archive.infolist()))
