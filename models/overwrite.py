"""A drawing or a page may replace an earlier one of its kind, and no other file."""

from pathlib import Path

from queenkit.models.errors import InputError


def check_replaceable(path: Path, signature: str, kind: str) -> None:
    """Refuse a path whose file holds something, but not `signature` near its start."""
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if not path.is_file():
            return
        with path.open("rb") as file:
            start = file.read(1000)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    if start and signature.encode() not in start:
        raise InputError(
            f"{path} exists and is not {kind} from queenkit; remove it or choose another name"
        )
