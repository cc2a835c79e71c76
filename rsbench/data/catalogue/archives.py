"""Finding a file inside UCI's archives."""

import shutil
import subprocess
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from rsbench.errors import UnavailableError


def unpack(name: str, content: bytes, wanted: str) -> bytes:
    """The file `wanted` out of `content`, which is a ZIP or RAR archive, nested or not, or that very file."""
    if name.endswith(".rar"):
        return _from_rar(name, content, wanted)
    if not name.endswith(".zip"):
        return content
    with ZipFile(BytesIO(content)) as archive:
        members = {PurePosixPath(member).name.lower(): member for member in archive.namelist()}
        # An archive within an archive is named after the file that it holds.
        stem = PurePosixPath(wanted).stem
        for candidate in (wanted, f"{stem}.zip", f"{stem}.rar"):
            if member := members.get(candidate.lower()):
                return unpack(candidate, archive.read(member), wanted)
    raise UnavailableError(f"{name} does not hold {wanted}")


def _from_rar(name: str, content: bytes, wanted: str) -> bytes:
    """Python cannot read RAR, but bsdtar can, and it is the `tar` of Windows and macOS."""
    if tar := shutil.which("bsdtar") or shutil.which("tar"):
        result = subprocess.run([tar, "-xOf", "-", wanted], input=content, capture_output=True, check=False)
        if result.returncode == 0:
            return result.stdout
    raise UnavailableError(
        f"{name} could not be unpacked: install bsdtar (libarchive-tools), "
        f"or take {wanted} out of it with 7-Zip or unrar"
    )
