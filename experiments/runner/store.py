"""A results folder. Each record is one appended line, so a kill can tear only the last."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from queenkit.experiments.runner.job import Outcome
from queenkit.experiments.runner.records import Plan, PlannedProblem, Record
from queenkit.models.errors import InputError, QueenkitError
from queenkit.models.files import write_atomically

VERSION = 1
RUNS, PLAN = "runs.jsonl", "plan.json"
REPORT_FILES = ("results.csv", "report.html", "ranking.md", "ranking.tex")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged = 0  # lines that the last reading could make nothing of

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make the folder ready for appending, and keep every other run out of it."""
        self.refuse_foreign()
        lock = FileLock(self.folder / ".run.lock")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError(f"another queenkit run is at work in {self.folder}") from None
        except OSError as error:
            raise InputError(f"cannot write in {self.folder}: {error.strerror}") from error
        try:
            if not (self.folder / RUNS).exists():
                write_atomically(self.folder / RUNS, json.dumps(_heading("runs")) + "\n")
            self._drop_torn_line()
            yield
        finally:
            lock.release()

    def refuse_foreign(self) -> None:
        """Nothing is overwritten that a study did not write."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file, and results need a folder")
        taken = [name for name in (PLAN, *REPORT_FILES) if (self.folder / name).exists()]
        taken += [f"plots/{path.name}" for path in self.folder.glob("plots/*")]
        if taken and not (self.folder / RUNS).exists():
            raise InputError(
                f"{self.folder} holds {taken[0]}, which would be overwritten, and no {RUNS} to "
                "show that a study wrote it; choose another folder"
            )

    def records(self) -> dict[str, Record]:
        """The latest record of each key that has not been withdrawn."""
        found: dict[str, Record] = {}
        self.damaged = 0
        if not (self.folder / RUNS).is_file():
            return found
        for line in self._whole_lines()[1:]:
            try:
                fields = json.loads(line)
                if "withdrawn" in fields:
                    found.pop(fields["withdrawn"], None)
                else:
                    record = Record(**fields | {"outcome": Outcome(**fields["outcome"])})
                    found[record.key] = record
            except (ValueError, TypeError, KeyError):
                self.damaged += bool(line.strip())
        return found

    def add(self, records: Iterable[Record]) -> None:
        self._append([asdict(record) for record in records])

    def withdraw(self, keys: Iterable[str]) -> None:
        self._append([{"withdrawn": key} for key in keys])

    def save_plan(self, plan: Plan) -> None:
        fields = vars(plan) | {"problems": [problem._asdict() for problem in plan.problems]}
        write_atomically(self.folder / PLAN, json.dumps(_heading("plan") | fields, indent=1) + "\n")

    def plan(self) -> Plan:
        path = self.folder / PLAN
        if not (path.is_file() and (self.folder / RUNS).is_file()):
            raise InputError(f"{self.folder} holds no results; `queenkit run` makes them")
        fields = _opened(path, path.read_bytes(), "plan")
        try:
            fields["problems"] = [PlannedProblem(**problem) for problem in fields["problems"]]
            return Plan(**fields)
        except (TypeError, KeyError):
            raise InputError(f"{path} is damaged; run the study again to restore it") from None

    def _whole_lines(self) -> list[bytes]:
        path = self.folder / RUNS
        lines = path.read_bytes().split(b"\n")
        _opened(path, lines[0], "runs")
        return lines[:-1]

    def _drop_torn_line(self) -> None:
        path = self.folder / RUNS
        if lines := self._whole_lines():
            os.truncate(path, sum(len(line) + 1 for line in lines))
        else:
            write_atomically(path, path.read_bytes() + b"\n")

    def _append(self, entries: list[dict[str, Any]]) -> None:
        if not entries:
            return
        path = self.folder / RUNS
        try:
            with path.open("ab") as file:
                file.writelines(json.dumps(entry).encode() + b"\n" for entry in entries)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise QueenkitError(f"cannot write {path}: {error.strerror}") from error


def _heading(kind: str) -> dict[str, object]:
    return {"format": f"queenkit-{kind}", "version": VERSION}


def _opened(path: Path, text: bytes, kind: str) -> dict[str, Any]:
    """The fields that follow the heading, if the heading is one that this version knows."""
    try:
        fields = dict(json.loads(text))
    except (ValueError, TypeError):
        fields = {}
    if fields.pop("format", None) != _heading(kind)["format"]:
        raise InputError(f"{path} is damaged, or was not written by queenkit")
    if (version := fields.pop("version", None)) != VERSION:
        raise InputError(f"{path} is in format version {version}; this queenkit reads {VERSION}")
    return fields
