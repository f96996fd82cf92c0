import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_runs import results_of, runs_of
from markdown_it import MarkdownIt

from edgesim.reporting.export import latex, markdown

LOW, HIGH = [10, 21, 30, 41], [20, 30, 41, 50]
DELAY = ["mean_delay_ms"]


def rendered_rows(text):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return [list(row) for row in ElementTree.fromstring(f"<page>{html}</page>").iterfind(".//tbody/tr")]


def test_markdown_renders_as_a_table():
    rows = rendered_rows(markdown(results_of(runs_of({"slow": HIGH, "fast": LOW})), metrics=DELAY))
    assert ["".join(cell.itertext()) for cell in rows[1]] == [
        "fast",
        "25.5",
        "-9.75 ± 1.52",
        "+27.7%",
        "<0.001",
        "better",
    ]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"\\`*_[]()<>|~&#!a", "<b>", "&amp;", "__"]), min_size=1, max_size=8).map("".join))
def test_a_name_stays_text_in_markdown(name):
    cell = rendered_rows(markdown(results_of(runs_of({"base": HIGH, name: LOW})), metrics=DELAY))[1][0]
    assert (cell.text, list(cell)) == (name, [])


def test_latex_has_the_figures_and_escapes_names():
    text = latex(results_of(runs_of({"[a]_50%&$": HIGH, r"\input{x}": LOW})), metrics=DELAY)
    assert r"{[}a{]}\_50\%\&\$ & 35.2 &  &  &  & baseline \\" in text
    assert (
        r"\textbackslash{}input\{x\} & 25.5 & $-$9.75 $\pm$ 1.52 & +27.7\% & \textless{}0.001 & \textbf{better}" in text
    )


def test_a_long_latex_table_is_split_between_points():
    results = results_of([runs_of({"a": HIGH, "b": LOW, "c": LOW}, {"n": n}) for n in range(25)], ["n"])
    tables = latex(results, metrics=DELAY).split(r"\begin{table}")[1:]
    assert max(table.count(r"\\") for table in tables) <= 41
    assert [int(n) for table in tables for n in re.findall(r"\\emph\{n = (\d+)", table)] == list(range(25))
