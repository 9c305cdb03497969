"""Read a git repository's history, whatever the user's git settings are."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from shutil import which
from typing import NamedTuple

from overwinter.errors import OverwinterError

_SETTINGS = ("log.showSignature=false", "log.showRoot=true", "diff.relative=false")
_START = "\x01"  # marks the start of a commit in the log


class Commit(NamedTuple):
    hash: str
    time: str  # in UTC
    subject: str
    body: str
    files: list[str]


def git(repository: Path, *arguments: str) -> str:
    done = subprocess.run(_command(repository, arguments), capture_output=True, env=_environment())
    if done.returncode:
        raise _failure(done.stderr)
    return done.stdout.decode(errors="replace").strip()


def file_at(repository: Path, commit: str, path: str) -> str:
    return git(repository, "cat-file", "blob", f"{commit}:{path}")


def commits(repository: Path, last: str, *, with_files: bool) -> Iterator[Commit]:
    """Newest first, without merges. It stops git as soon as the caller has enough."""
    arguments = ["log", "-z", "--no-merges", "--encoding=UTF-8", "--format=%x01%H %ct %s%n%b"]
    if with_files:
        arguments += ["--name-only", "--no-renames", "--ignore-submodules=none"]
    command = _command(repository, (*arguments, "--end-of-options", last, "--"))
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=_environment()) as log,
    ):
        try:
            yield from _parsed(_fields(log))
        except GeneratorExit:
            log.kill()
            raise
        if log.wait():
            errors.seek(0)
            raise _failure(errors.read())


def _fields(log: "subprocess.Popen[bytes]") -> Iterator[str]:
    rest = b""
    while log.stdout and (block := log.stdout.read(1 << 16)):
        *whole, rest = (rest + block).split(b"\0")
        yield from (field.decode(errors="replace") for field in whole)


def _parsed(fields: Iterator[str]) -> Iterator[Commit]:
    commit = None
    for field in fields:
        if field.startswith(_START):
            if commit:
                yield commit
            name, seconds, message = field[1:].split(" ", 2)
            subject, _, body = message.partition("\n")
            time = datetime.fromtimestamp(int(seconds or 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            commit = Commit(name, time, subject, body, [])
        elif commit and field:
            commit.files.append(field.removeprefix("\n"))
    if commit:
        yield commit


def _command(repository: Path, arguments: tuple[str, ...]) -> list[str]:
    if not which("git"):
        raise OverwinterError("this needs git, which is not on the PATH.")
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    if (repository / "HEAD").is_file():
        # A bare repository that was named, and not one that git came upon. `--git-dir` would say
        # so too, but it turns off git's check of who owns the folder.
        settings += ["-c", "safe.bareRepository=all"]
    return ["git", "-C", str(repository), *settings, *arguments]


def _environment() -> dict[str, str]:
    """Git's environment, without prompts or hook variables that name another repository."""
    own = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    return own | {"GIT_TERMINAL_PROMPT": "0"}


def _failure(output: bytes) -> OverwinterError:
    lines = output.decode(errors="replace").strip().splitlines() or ["it failed"]
    said = next((line for line in lines if line.startswith("fatal")), lines[-1])
    return OverwinterError(f"git says: {said.removeprefix('fatal: ').rstrip('.')}.")
