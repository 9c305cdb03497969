"""Follow a tutorial as its reader would, from an empty folder.

A `sh` block is run. A `text` block straight after it shows what that prints, with `...` for what
it leaves out. A block whose first line is a comment such as `# mine.py` is saved as that file.
"""

import os
import re
import subprocess
from typing import NamedTuple

from support import BIN, ROOT

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FILE_NAME = re.compile(r"# ([\w./-]+\.\w+)\n")
_WHERE = "<the shell is in>"


class Block(NamedTuple):
    language: str
    text: str


def blocks_of(page):
    return [Block(*found) for found in _BLOCK.findall((ROOT / "docs" / page).read_text("utf-8"))]


def example(containing):
    """The one block of the page on writing a policy that has this text."""
    [text] = [text for _, text in blocks_of("reference/interfaces.md") if containing in text]
    return text


def follow(page, folder):
    """Returns what each `sh` block printed. A `cd` carries over to the next block."""
    printed, previous = [], None
    for language, text in blocks_of(page):
        if language == "sh":
            output, folder = _run(text, folder)
            printed.append(output)
        elif language == "text" and previous == "sh":
            _check_shown(text, printed[-1])
        elif name := _FILE_NAME.match(text):
            (folder / name[1]).write_text(text, "utf-8")
        previous = language
    return printed


def _run(commands, folder):
    done = subprocess.run(
        ["bash", "-e", "-c", f"{commands}\nprintf '{_WHERE}%s' \"$PWD\""],
        cwd=folder,
        env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, f"{commands}\n{done.stdout}"
    assert "Traceback" not in done.stdout, done.stdout
    output, _, where = done.stdout.rpartition(_WHERE)
    return output, folder / where


def _check_shown(shown, output):
    """Spacing and line breaks do not count."""
    rest = " ".join(output.split())
    for part in filter(str.strip, shown.split("...")):
        _, found, rest = rest.partition(" ".join(part.split()))
        assert found, f"The tutorial shows:\n{part}\nThe command printed:\n{output}"
