import random
import re
from xml.etree import ElementTree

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
        "-9.8 ± 1.5",
        "+27.7%",
        "<0.001",
        "better",
    ]


def test_names_stay_text_in_markdown():
    rng, pieces = random.Random(0), [*"\\`*_[]()<>|~&#!a", "<b>", "&amp;", "__"]
    names = list(dict.fromkeys("".join(rng.choices(pieces, k=rng.randint(1, 8))) for _ in range(200)))
    rows = rendered_rows(markdown(results_of(runs_of(dict.fromkeys(names, LOW))), metrics=DELAY))
    assert [(row[0].text, list(row[0])) for row in rows] == [(name, []) for name in names]


def test_latex_has_the_figures_and_escapes_names():
    text = latex(results_of(runs_of({"[a]_50%&$": HIGH, r"\input{x}": LOW})), metrics=DELAY)
    assert r"{[}a{]}\_50\%\&\$ & 35.2 &  &  &  & baseline \\" in text
    assert (
        r"\textbackslash{}input\{x\} & 25.5 & $-$9.8 $\pm$ 1.5 & +27.7\% & \textless{}0.001 & \textbf{better}" in text
    )


def test_a_long_latex_table_is_split_between_points():
    results = results_of([runs_of({"a": HIGH, "b": LOW, "c": LOW}, {"n": n}) for n in range(25)], ["n"])
    tables = latex(results, metrics=DELAY).split(r"\begin{table}")[1:]
    assert max(table.count(r"\\") for table in tables) <= 41
    assert [int(n) for table in tables for n in re.findall(r"\\emph\{n = (\d+)", table)] == list(range(25))
