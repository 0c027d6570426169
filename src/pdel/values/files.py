"""Reading sources, and writing files whole or not at all."""

from __future__ import annotations

import os
from pathlib import Path

from pdel.values.errors import PdelError, Source


def read_source(path: str | os.PathLike[str]) -> Source:
    try:
        return Source(os.fspath(path), Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        cause = f"{path} is not UTF-8 text (byte {error.start + 1} cannot be read)"
        raise PdelError(cause, "check that it is the right file, and save it as UTF-8") from None
    except OSError as error:
        raise PdelError(f"cannot read {path}: {error.strerror}", "check the file's name and place") from None


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one."""
    target = Path(path).resolve()
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = "choose a file in a folder that exists and that you may write to"
        raise PdelError(f"cannot write {path}: {error.strerror}", hint) from None
