"""Small git repositories, made on the spot."""

import os
import subprocess


def commit(*names):
    """In the working folder, which becomes a repository if it is none."""
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=0"]
    for arguments in (["init", "-q"], ["add", *names], [*who, "commit", "-qm", "A step"]):
        subprocess.run(["git", *arguments], check=True)


def make_repository(folder, commits):
    """`commits` are pairs of a subject and the files that it changes, a day apart. Gives HEAD."""
    script = []
    for day, (subject, files) in enumerate(commits):
        script += [
            "commit refs/heads/main",
            f"committer t <t@example.com> {1704067200 + day * 86400} +0200",
        ]
        script += [f"data {len(subject.encode())}", subject]
        for name in files:
            script += [f"M 644 inline {name}", f"data {len(str(day))}", str(day)]
    folder.mkdir(parents=True)
    options = {"cwd": folder, "check": True, "env": os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}}
    subprocess.run(["git", "init", "-q", "-b", "main"], **options)
    subprocess.run(
        ["git", "fast-import", "--quiet"], input="\n".join([*script, ""]).encode(), **options
    )
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()
