import html
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from overwinter.report.typeset import Table, as_latex, as_markdown

awkward = st.lists(st.sampled_from([*"a_*`|<>[]()!\\&#~ ", "<b>", "&lt;", "](x)"]), max_size=12)


@given(awkward.map("".join))
def test_markdown_renders_any_text_as_itself(text):
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    rendered = page.render(as_markdown(Table(["h", "i"], [[text, "next"]], "note")))
    cell, following = re.findall(r"<td>(.*?)</td>", rendered)
    assert "<" not in cell
    assert (html.unescape(cell), following) == (" ".join(text.split()), "next")


def test_latex_escapes_what_it_would_otherwise_run():
    table = Table(["a_b", "c"], [[r"[1] \input{x} 5% & $", "0.9 ± 0.1 †"]], "")
    assert r"a\_b & c \tabularnewline" in as_latex(table)
    row = r"{[}1{]} \textbackslash{}input\{x\} 5\% \& \$ & 0.9 $\pm$ 0.1 \dag{} \tabularnewline"
    assert row in as_latex(table)
