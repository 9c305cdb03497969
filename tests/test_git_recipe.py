import os
import subprocess

import pandas as pd
from support import small_study, write_study
from tutorials import follow

from overwinter.pipeline.cells import cells_of
from overwinter.study.study import load_study

COMMITS = [
    ("x/tools/go/types: fix, again", "go/types/a.go"),
    ("no scope here", "README"),
    ("Gopls/internal/cache: speed", "gopls/b.go"),
    ("go/types/testdata: add", "go/types/c.go"),
]


def families_in(log):
    study = small_study(grid={"schedule": {"type": "log", "path": log.name}})
    cell = cells_of(load_study(write_study(log.with_name("s.yaml"), study)))[0]
    stream = cell.schedule.build().stream(0, None)
    return [stream.names[family] for family in stream.family], stream.day.tolist()


def test_the_recipes_in_the_docs_turn_a_git_history_into_a_log(tmp_path):
    def git(*arguments, day=1):
        date = {"GIT_COMMITTER_DATE": f"2024-01-0{day}T12:00:00+02:00"}
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=tmp_path, env=os.environ | date, check=True)

    git("init", "-q")
    for day, (subject, path) in enumerate(COMMITS, start=1):
        write_study(tmp_path / path, "content")
        git("add", path)
        git("commit", "-qm", subject, day=day)
    follow("reference/logs.md", tmp_path)
    assert families_in(tmp_path / "commits.csv") == (["go/types", "gopls", "go/types"], [0, 2, 3])
    texts = pd.read_csv(tmp_path / "commits.csv")["text"].tolist()
    assert texts == ["fix, again", "speed", "add"]
    assert families_in(tmp_path / "folders.csv")[0] == ["go", "README", "gopls", "go"]
