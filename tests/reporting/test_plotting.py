import itertools

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import edgesim
from edgesim.reporting.figures.sheet import house_style
from edgesim.reporting.figures.trade_offs import undominated
from edgesim.reporting.plotting import FIGURES

RULES = ["random", "round-robin", "least-queue", "sjf"]
SYSTEM = {
    "node_types": {"small": {"speed_ghz": 1, "cpu": 2, "idle_w": 2, "busy_w": 9}, "big": {"speed_ghz": 3, "cpu": 8}},
    "clusters": {"near": {"nodes": {"small": 2}}, "far": {"nodes": {"big": 1}}},
    "workload": {"tasks": 60, "rate_per_s": 500, "types": {"job": {"mcycles": {"exponential": 9}}}},
}


@pytest.fixture(scope="module")
def results():
    sweep = {"gateway.dispatch": ["pipelined", "serial"], "network.latency_ms": [1, 0, 20]}
    return edgesim.run(SYSTEM | {"policies": ["random", "sjf"], "replications": 3, "sweep": sweep}, jobs=1)


@pytest.fixture(scope="module")
def crowded():
    """10 policies with long names on 256 nodes."""
    pairs = list(itertools.product(RULES, RULES))[:10]
    policies = [{"name": f"{first}-then-{second}", "gateway": first, "cluster": second} for first, second in pairs]
    clusters = {"neighbourhood": {"nodes": {"small": 12, "big": 4}, "count": 16}}
    return edgesim.run(SYSTEM | {"clusters": clusters, "policies": policies, "replications": 2}, jobs=1)


def rows_of(results, **values):
    table = results.summary.rename(columns=lambda name: name.rpartition(".")[2])
    return table[(table[list(values)] == list(values.values())).all(axis=1)]


def test_a_metric_is_drawn_against_the_numeric_key_with_its_intervals(results):
    panels = results.plot("makespan_ms").axes
    assert [axes.get_title() for axes in panels] == ["dispatch = pipelined", "dispatch = serial"]
    rows = rows_of(results, dispatch="serial", policy="sjf").sort_values("latency_ms")
    means, intervals = panels[1].lines[2:]
    np.testing.assert_allclose(means.get_xydata(), rows[["latency_ms", "makespan_ms"]])
    np.testing.assert_allclose(intervals.get_ydata()[1::3], rows["makespan_ms"] + rows["makespan_ms_ci95"])


def test_at_x_and_policies_choose_what_is_drawn(results):
    (axes,) = results.plot(x="gateway.dispatch", at={"network.latency_ms": 1.0}, policies=["sjf"]).axes
    assert [text.get_text() for text in axes.get_xticklabels()] == ["pipelined", "serial"]
    np.testing.assert_allclose(axes.lines[0].get_ydata(), rows_of(results, latency_ms=1, policy="sjf")["mean_delay_ms"])
    assert axes.lines[0].get_color() == results.plot().axes[0].lines[2].get_color()


def test_the_stages_add_up_to_the_mean_delay(results):
    (axes,) = results.plot("stages", at={"gateway.dispatch": "serial", "network.latency_ms": 1}, policies=["sjf"]).axes
    (delay,) = rows_of(results, dispatch="serial", latency_ms=1, policy="sjf")["mean_delay_ms"]
    assert sum(bar.get_width() for bar in axes.patches) == pytest.approx(delay)


def test_utilization_is_that_of_the_nodes_table_at_the_chosen_point(results):
    at = {"gateway.dispatch": "pipelined", "network.latency_ms": 20}
    drawn = results.plot("utilization", at=at, policies=["random"]).axes[0].collections[0].get_array()
    nodes = results.nodes.set_index([*at, "policy", "replication"]).sort_index().loc[(*at.values(), "random", 0)]
    np.testing.assert_allclose(drawn[0], 100 * nodes["cpu_utilization"])


def test_by_default_a_figure_avoids_points_where_tasks_only_wait_at_the_source():
    workload = SYSTEM["workload"] | {"tasks": 300}
    sweep = {"gateway.decision_ms": [0, 1, 50]}
    results = edgesim.run(SYSTEM | {"workload": workload, "policies": ["sjf"], "sweep": sweep}, jobs=1)
    assert "pipelined\n1 ms a pick" in [text.get_text() for text in results.plot("system").axes[0].texts]


def test_tasks_that_overlap_on_a_node_do_not_overlap_in_the_timeline(results):
    (axes,) = results.plot("timeline", at={"gateway.dispatch": "pipelined"}, policies=["sjf"]).axes
    bars = [path.get_extents() for path in axes.collections[0].get_paths()]
    assert len(bars) == 60
    assert not any(one.fully_overlaps(other) for one, other in itertools.combinations(bars, 2))


def test_the_front_of_a_trade_off():
    assert undominated(np.array([3, 1, 2, 2, 4]), np.array([1, 5, 6, 3, 1])) == [1, 3, 0]


@pytest.mark.parametrize("name", FIGURES)
def test_no_text_overlaps_or_leaves_the_figure_with_10_policies_and_256_nodes(crowded, name):
    figure, drawn = crowded.plot(name), []
    with house_style(), pytest.MonkeyPatch.context() as patch:
        draw = Text.draw
        patch.setattr(Text, "draw", lambda text, renderer: (drawn.append(text), draw(text, renderer)))
        FigureCanvasAgg(figure).draw()
        boxes = [(text, text.get_window_extent()) for text in drawn if text.get_text() and text.get_visible()]
    assert len(boxes) > 10
    assert [text for text, box in boxes if figure.bbox.padded(1).count_contains(box.corners()) < 4] == []
    level = [(text, box.padded(-1)) for text, box in boxes if text.get_rotation() % 90 == 0]
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(level, 2) if one.overlaps(other)] == []


def test_plotting_neither_heeds_nor_changes_the_users_matplotlib_settings(results):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        figure = results.plot("system")
        assert figure._repr_png_()[0].startswith(b"\x89PNG")
        assert matplotlib.rcParams["font.size"] == 30
    assert max(text.get_fontsize() for text in figure.axes[0].texts) == 9


@pytest.mark.parametrize(
    ("figure", "options", "message"),
    [
        ("timelines", {}, "Did you mean timeline"),
        ("cost", {}, "empty in every run"),
        ("stages", {"x": "gateway.dispatch"}, "not drawn against a swept key"),
        ("makespan_ms", {"x": "latency_ms"}, "Did you mean network.latency_ms"),
        ("stages", {"at": {"network.latency_ms": 7}}, "Choose from: 1, 0, 20"),
        ("stages", {"policies": ["sfj"]}, "Choose from: random, sjf"),
    ],
)
def test_a_wrong_choice_is_explained(results, figure, options, message):
    with pytest.raises(edgesim.InputError, match=message):
        results.plot(figure, **options)
