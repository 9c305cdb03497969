"""A saved figure, read back for a page: its image, its finding and its numbers."""

import base64
from dataclasses import dataclass
from pathlib import Path

from PIL.PngImagePlugin import PngImageFile

# The PNG's text fields that hold the name under which it was drawn, and its finding.
TITLE, DESCRIPTION = "Title", "Description"


@dataclass(frozen=True)
class Picture:
    path: Path
    width: int  # in pixels
    height: int
    finding: str
    is_ours: bool  # and not a file or a copy that a user put among the figures

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def numbers(self) -> Path:
        return self.path.with_suffix(".csv")

    @property
    def url(self) -> str:
        return data_url("image/png", self.path.read_bytes())

    @property
    def numbers_url(self) -> str:
        """Empty for a picture that was put among the figures with no CSV file."""
        return csv_url(self.numbers.read_bytes()) if self.numbers.is_file() else ""


def read_pictures(paths: list[Path]) -> list[Picture]:
    """A file that is no PNG is left out."""
    pictures = []
    for path in paths:
        try:
            with PngImageFile(path) as image:
                finding = str(image.info.get(DESCRIPTION, f"Figure: {path.stem}"))
                is_ours = image.info.get(TITLE) == path.stem
                pictures.append(Picture(path, *image.size, finding, is_ours))
        except (OSError, SyntaxError, ValueError):  # Pillow's word for a wrong header
            continue
    return pictures


def csv_url(content: bytes) -> str:
    return data_url("text/csv;charset=utf-8", content)


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
