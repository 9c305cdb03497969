"""Notes in Markdown: each item of a list, and each paragraph, is one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from overwinter.live.drafts import Fields

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w-]+:.*\n(?:[ \t#-].*\n|\n)*?)+?)---[ \t]*(?:\n|$)")
_PROPERTY = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_MARK = re.compile(r"^ *([-*+]|#{1,6})(\s+|$)")  # of an item or a heading
_MOST_STEPS = 12  # a numbered list of no more is one note, since half a procedure misleads
_COMMENT = re.compile(r"<!--((?!-->).)*-->", re.DOTALL)


class _Block(NamedTuple):
    start: int  # lines, from 0
    end: int
    labels: list[str]


def notes_in(text: str, *, has_title: bool) -> Iterator[tuple[int, Fields]]:
    """Each note with its line. It starts with its headings, or else it might mean nothing.

    A file whose front matter has a `description` is one note, as a skill's is. `has_title` is false
    where a sole top heading only names the file.
    """
    metadata, skipped = {}, 0
    if front := _FRONT_MATTER.match(text):
        found = _PROPERTY.findall(front[1])
        metadata = {name: " ".join(value.split()).strip("\"'>|- ") for name, value in found}
        text, skipped = text[front.end() :], front[0].count("\n")
    if description := metadata.pop("description", None):
        said = {"text": text.strip(), "cue": description} if text.strip() else {"text": description}
        yield 1, said | {"metadata": metadata}
        return
    lines = [line.rstrip() for line in text.split("\n")]
    for start, end, labels in _blocks(lines, has_title):
        first = _MARK.sub("", lines[start])
        if body := "\n".join([first, dedent("\n".join(lines[start + 1 : end]))]).strip():
            note = f"{' / '.join(labels)}: {body}" if labels else body
            yield skipped + start + 1, {"text": note, "metadata": metadata}


def _blocks(lines: list[str], has_title: bool) -> list[_Block]:
    parser = MarkdownIt().disable("reference")  # or it would drop `[name]: address`
    nodes = SyntaxTreeNode(parser.parse("\n".join(lines))).children
    tops = [node for node in nodes if node.tag == "h1"]
    nodes = [node for node in nodes if has_title or [node] != tops]
    headings: dict[str, str] = {}  # by tag, such as "h2"
    blocks: list[_Block] = []
    following = dict(pairwise(filter(_says_something, nodes)))
    for before, node in zip([None, *nodes], nodes, strict=False):
        (start, end), labels = _span(node), list(filter(None, headings.values()))
        last = blocks[-1] if blocks and before and before.type not in ("heading", "hr") else None
        if last and (node.type == "fence" or lines[start].startswith(("  ", "\t"))):
            blocks[-1] = last._replace(end=end)
        elif node.type == "heading":
            headings = {tag: each for tag, each in headings.items() if tag < node.tag}
            after = following.get(node)
            if not after or (after.type == "heading" and after.tag <= node.tag):  # it stands alone
                end = max(start + 1, end - 1)  # without its underline
                blocks.append(_Block(start, end, list(headings.values())))
            headings[node.tag] = node.children[0].content.rstrip(":")
        elif node.type.endswith("_list"):
            if last and before and before.type == "paragraph" and _leads_in(last, lines):
                labels.append(lines[blocks.pop().start].rstrip(":"))
            is_procedure = node.type == "ordered_list" and len(node.children) <= _MOST_STEPS
            blocks += [
                _Block(*_span(n), labels) for n in ([node] if is_procedure else node.children)
            ]
        elif node.type == "paragraph":
            ends = [n for n in range(start + 1, end) if _starts_a_note(lines[n - 1], lines[n])]
            blocks += [_Block(*span, labels) for span in pairwise([start, *ends, end])]
        elif _says_something(node):
            blocks.append(_Block(start, end, labels))
    return blocks


def _says_something(node: SyntaxTreeNode) -> bool:
    return node.type != "hr" and not (
        node.type == "html_block" and _COMMENT.fullmatch(node.content.strip())
    )


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    return node.map or (0, 0)


def _leads_in(block: _Block, lines: list[str]) -> bool:
    return block.end == block.start + 1 and lines[block.start].endswith(":")


def _starts_a_note(before: str, line: str) -> bool:
    """Whether a line follows a whole sentence, as in a list that has no bullets."""
    return before.endswith((".", "!", "?", "。")) and not line[:1].isspace()
