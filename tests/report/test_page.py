"""`ecqa score --report`, in Chromium."""

import json
import random
import re
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import pytest

import ecqa
from ecqa.cli.main import main
from ecqa.report.own import own_report
from ecqa.scoring.catalogue import METRICS
from ecqa.scoring.results import evaluate
from ecqa.scoring.rows import RowScore
from tests.report.browsing import check_fits_a_phone, copied, ids, launched, opened

MARKUP = '"><img src=x onerror=alert(1)> {{ 7 * 7 }}'


def score(*arguments):
    """What it prints, or else the error that it ends with."""
    with pytest.raises(SystemExit) as ended, redirect_stdout(StringIO()) as printed:
        main(["score", *map(str, arguments)])
    return ended.value.code or printed.getvalue()


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def made_up(row_score):
    return SimpleNamespace(
        signature=lambda _: "made-up|model:made-up@0|tau:0.5",
        score=lambda system: list(map(row_score, system.rows)),
    )


@pytest.fixture(scope="module")
def browser(chromium):
    with launched(chromium) as browser:
        yield browser


@pytest.fixture(scope="module")
def scored(tmp_path_factory, sample, sample_tuples):
    """On the sample's train split: one system has half of the gold, and one says little."""
    folder, chance = tmp_path_factory.mktemp("report"), random.Random(0)
    keys = sample_tuples.filter(split="train").select("id", "choice", "references").rows()
    halves = [
        {"id": id_, "choice": choice, "properties": gold if chance.random() < 0.5 else []}
        for id_, choice, gold in keys
    ]
    terse = [row | {"properties": ["a thing (c++)"]} for row in halves]
    files = written(folder / "xgp.jsonl", halves), written(folder / f"{MARKUP}.jsonl", terse)
    arguments = *files, "--references", sample, "--split=train", "--metric=rouge", "--metric=exact"
    arguments += ("--controls",)
    summary = json.loads(score(*arguments, "--json", "--report", folder / "report.html"))
    scores = [system["scores"] for system in summary["systems"]]
    return SimpleNamespace(path=folder / "report.html", arguments=arguments, scores=scores)


@pytest.fixture
def page(scored, browser):
    with opened(browser, scored.path) as page:
        yield page


def test_it_opens_with_whose_data_it_is_and_the_finding(scored, page):
    best, _, echo = (round(own["rouge"]["value"], 1) for own in scored.scores)
    top = page.inner_text("header")
    assert "the bundled sample, not ECQA" in top
    assert f"xgp is best, with {best} on rouge" in top
    assert f"{best - echo:.1f} points above the echo ({echo})" in top
    assert "ROUGE-L: the longest sequence" in top
    assert "Explanations for CommonsenseQA: New Dataset and Models" in top
    # A file that is named as one of the paper's systems is not that system.
    assert not re.search("annotators|paper: 25.7|language model", page.text_content("main"))


def test_the_table_marks_the_best_and_copies_as_the_command_prints(scored, page):
    best = [f"{scored.scores[0][metric]['value']:.1f}" for metric in ("rouge", "exact")]
    assert page.locator("table strong").all_inner_texts() == best
    assert page.locator("tr.control .name").all_inner_texts() == ["control-echo"]
    assert copied(page, "#table-scores", "CSV") == score(*scored.arguments, "--format=csv")
    low, high = (scored.scores[0]["rouge"][end] for end in ("low", "high"))
    for form, cell in (("LaTeX", r"\textbf{%s}"), ("Markdown", "**%s**")):
        assert f"{cell % best[0]} ({low:.1f}-{high:.1f})" in copied(page, "#table-scores", form)


def test_without_a_clipboard_the_table_is_shown_to_copy(page):
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="LaTeX").click()
    assert page.inner_text("output pre").startswith(r"\begin{tabular}")


def test_names_stay_text(page):
    assert MARKUP in page.inner_text("table")
    assert MARKUP in page.inner_text("#cards")
    assert page.locator("img").count() == 0


def test_the_tau_plot_marks_the_tau_in_use_and_tells_lines_apart(page):
    plot = page.locator("#plot-scores-tau")
    assert "rouge F1, % against τ" in plot.get_by_role("img").get_attribute("aria-label")
    assert "τ = 0.3" in plot.locator("figcaption").inner_text()
    marker, line = (
        plot.locator(".marker").bounding_box(),
        plot.locator(".line").first.bounding_box(),
    )
    # The lines run from 0.1 to 0.9.
    assert marker["x"] == pytest.approx(line["x"] + line["width"] / 4, abs=4)
    assert len({own.get_attribute("stroke") for own in plot.locator(".line").all()}) == 3


def test_search_finds_and_highlights_in_what_is_shown(page):
    page.fill("#search", "KETTLE stove")
    assert page.inner_text("#count") == "1 of 56 questions"
    assert set(page.locator("mark").all_inner_texts()) == {"kettle", "stove"}
    page.fill("#search", ".* (")
    assert ids(page) == []
    page.fill("#search", "a thing")
    assert page.inner_text("#count") == "56 of 56 questions"
    page.get_by_role("checkbox", name=MARKUP).uncheck()
    assert page.inner_text("#count") != "56 of 56 questions"


def test_cards_name_their_numbers_and_sort_by_them(scored, page):
    page.get_by_role("checkbox", name=MARKUP).uncheck()
    page.select_option("#metric", "exact")
    page.select_option("#sort", "xgp")
    while page.is_visible("#more"):
        page.click("#more")
    cards = page.locator("article").all_inner_texts()
    means = [fmean(map(int, re.findall(r"\nexact (\d+)", card))) for card in cards]
    assert means == sorted(means)
    assert fmean(means) == pytest.approx(scored.scores[0]["exact"]["value"], abs=0.01)
    assert re.search(r"xgp\nrouge 0\nexact 0\s+no output", cards[0])
    assert re.search(r"1\. (.*)\n[\s\S]*?\1 matches gold 1, rouge 1.00", cards[-1])
    page.select_option("#order", "best")
    assert re.findall(r"exact \d+", page.inner_text("article")) == re.findall(
        r"exact \d+", cards[means.index(means[-1])]
    )


def view(page):
    fields = map(page.input_value, ("#search", "#metric", "#sort", "#order"))
    return [*fields, [box.is_checked() for box in page.get_by_role("checkbox").all()], ids(page)]


def test_the_view_outlasts_reload_and_follows_back_and_forward(page):
    views = [view(page)]
    for change in (
        lambda: page.locator("#search").press_sequentially("a wa"),
        lambda: page.get_by_role("checkbox", name="control-echo").check(),
        lambda: page.select_option("#sort", MARKUP),
        lambda: page.select_option("#order", "best"),
    ):
        change()
        views.append(view(page))
        assert views[-1] != views[-2]
    page.reload()
    assert view(page) == views[-1]
    page.goto("about:blank")
    for earlier in reversed(views):
        page.go_back()
        assert view(page) == earlier
    page.go_forward()
    assert view(page) == views[1]


def test_no_system_is_a_view_too_and_an_outdated_address_still_opens(scored, page):
    first = view(page)
    for box in page.get_by_role("checkbox").all():
        box.uncheck()
    page.reload()
    assert page.locator("input:checked, .cell").count() == 0
    page.goto(f"{scored.path.as_uri()}?sort=gone&metric=gone&order=up#question-%E0")
    assert view(page) == first


def test_questions_tables_and_plots_have_addresses(scored, page):
    page.click("#more")
    page.locator("article .id").last.click()
    shown, address = ids(page), page.url
    assert len(shown) == 40
    for anchor in (address.partition("#")[2], "table-scores", "plot-scores-tau"):
        page.goto("about:blank")
        page.goto(f"{scored.path.as_uri()}#{anchor}")
        assert 40 < page.locator(f"#{anchor}").bounding_box()["y"] < 100
    page.goto(address)
    page.click("#more")
    assert sorted(ids(page)) == sorted(shown)


def test_a_phone(page):
    check_fits_a_phone(page)


def test_rows_with_their_own_references_are_all_shown(browser, tmp_path):
    row = {"id": "q 1/é", "explanation": "cats purr", "reference": "a cat purrs"}
    rows = [row, row | {"explanation": "once more"}, row | {"id": None, "explanation": "no key"}]
    other = [row | {"reference": "another gold"}]
    files = [written(tmp_path / f"{name}.jsonl", own) for name, own in (("a", rows), ("b", other))]
    score(*files, files[1], "--metric=rouge", "--report", tmp_path / "r.html")
    with opened(browser, tmp_path / "r.html") as page:
        assert page.inner_text("h1") == "Results on your own data"
        assert "not scored on the same rows" in page.inner_text(".finding")
        assert page.locator("tbody tr").count() == page.get_by_role("checkbox").count() == 3
        assert ids(page) == ["q 1/é", "no id (1)"]
        for text in ("cats purr", "once more", "no key", "a cat purrs", "another gold"):
            assert text in page.inner_text("#cards")
        page.locator(".id").first.click()
        assert page.locator("article:target").count() == 1


def test_a_card_says_why_a_score_is_low(browser, tmp_path):
    rows = [{"id": "q", "explanation": "cats purr. dogs fly.", "reference": "a cat purrs"}]
    (result,) = ecqa.score(rows, metrics="rouge")
    verdicts = [("cats purr", "", 0.9), ("dogs fly", "contradicted", 0.1)]
    accept = made_up(lambda _: RowScore(0.1, [verdicts], reason="contradicted"))
    report = own_report([evaluate(result.system, {"accept": accept})], None, False)
    (tmp_path / "r.html").write_text(report.html())
    with opened(browser, tmp_path / "r.html") as page:
        assert page.inner_text(".score") == "accept 10"
        assert page.locator(".reason").all_inner_texts() == [
            "accept is low: contradicted",
            "“dogs fly”: contradicted",
        ]


@pytest.mark.parametrize("name", ["report.txt", "nowhere/report.html", "input.html"])
def test_a_bad_destination_is_refused(name, tmp_path):
    given = written(tmp_path / "input.html", [{"explanation": "a", "reference": "a"}])
    before = given.read_text()
    assert "--report" in score(given, "--metric=rouge", "--report", tmp_path / name)
    assert (list(tmp_path.iterdir()), given.read_text()) == ([given], before)


def test_the_report_is_written_before_printing_can_fail(tmp_path, monkeypatch):
    def fail(_):
        raise ecqa.InputError("no reader")

    monkeypatch.setattr("ecqa.cli.score.print_results", fail)
    given = written(tmp_path / "a.jsonl", [{"explanation": "a", "reference": "a"}])
    assert "no reader" in score(given, "--metric=rouge", "--report", tmp_path / "r.html")
    assert (tmp_path / "r.html").exists()


def test_no_score_gives_no_report(sample, tmp_path):
    given = written(
        tmp_path / "a.jsonl", [{"id": "sample-001", "explanation": "a", "reference": "a"}]
    )
    options = "--metric=novel", "--questions", sample, "--report", tmp_path / "r.html"
    assert "no score to show" in score(given, *options)


def test_the_whole_test_split_with_every_metric(browser, shared, tmp_path):
    """All but rouge are made up, as they would take an hour."""
    outputs = Path(__file__).parents[2] / "metrics/cpu/outputs/xgp-linked.parquet"
    results, chance = ecqa.score(outputs, shared / "data", "rouge", controls=True), random.Random(0)
    for index, result in enumerate(results):
        rest = evaluate(result.system, {"any": made_up(lambda _: RowScore(chance.random(), [[]]))})
        # The first of those with a τ gives the pairs, so it is the real one.
        own = {name: (result, "rouge") if name == "sts" else (rest, "any") for name in METRICS}
        signature = rest.scores["any"].signature
        results[index] = replace(
            result,
            scores={n: replace(r.scores[m], signature=signature) for n, (r, m) in own.items()},
            row_scores={name: r.row_scores[m] for name, (r, m) in own.items()},
        )
    (tmp_path / "r.html").write_text(own_report(results, shared / "data", True).html())
    with opened(browser, tmp_path / "r.html") as page:
        assert page.inner_text("h1") == "Results on ECQA"
        assert "annotators" in page.inner_text("footer")
        assert page.locator(".table .terms dt").all_inner_texts() == list(METRICS)
        assert (page.inner_text("#count"), len(ids(page))) == ("2194 of 2194 questions", 20)
        page.fill("#search", "frisbee in play")
        assert "A. outside" in page.inner_text("#cards")
        check_fits_a_phone(page)
