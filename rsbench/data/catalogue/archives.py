"""Finding a file inside UCI's archives."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from rsbench.errors import UnavailableError

# UCI nests two archives. A limit keeps one that holds itself from being opened for ever.
MOST_LEVELS = 4


def unpack(name: str, content: bytes, wanted: str) -> bytes:
    """The file `wanted` out of `content`, which is a ZIP or RAR archive, nested or not, or that very file."""
    if not _is_archive(name):
        return content
    archives = [(name, content)]
    for _ in range(MOST_LEVELS):
        inner = []
        for archive in archives:
            for path, member in _members(*archive):
                file_name = PurePosixPath(path).name
                if file_name.lower() == wanted.lower():
                    return member
                if _is_archive(file_name):
                    inner.append((file_name, member))
        archives = inner
    raise UnavailableError(f"{name} does not hold {wanted}")


def _is_archive(name: str) -> bool:
    # macOS adds a namesake that starts with "._" for each file that it packs.
    return name.lower().endswith((".zip", ".rar")) and not name.startswith("._")


def _members(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file."""
    if name.lower().endswith(".zip"):
        with ZipFile(BytesIO(content)) as archive:
            yield from ((path, archive.read(path)) for path in archive.namelist())
        return
    try:
        import archi
    except ImportError as error:  # It has no wheel for Intel Macs.
        raise UnavailableError(f"{name} needs the package archi, or unpacking by hand") from error
    yield from ((member.filename, member.read()) for member in archi.Archive(BytesIO(content)))
