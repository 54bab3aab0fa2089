"""The study file: read, checked and spelled out before anything runs."""

from pathlib import Path

READY = Path(__file__).parent.parent / "studies"


def ready_studies() -> list[str]:
    return sorted(path.stem for path in READY.glob("*.yaml"))
