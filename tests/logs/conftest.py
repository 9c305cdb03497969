"""Fixtures for the tests of logs."""

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / f"log{len(list(tmp_path.iterdir()))}"
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        elif isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        else:
            path.write_text(content, "utf-8")
        return path

    return saved
