import re

import pytest

from tests.report.browsing import check_fits_a_phone, copied, ids, launched, opened


@pytest.fixture(scope="module")
def browser(chromium):
    with launched(chromium) as browser:
        yield browser


@pytest.fixture
def page(wired, browser):
    with opened(browser, wired.folder / "report/index.html") as page:
        yield page


def test_findings_and_tables_hold_the_metrics(wired, page):
    gold = {name: own for name, own in wired.metrics().items() if name.startswith("gold-")}
    best = max(gold, key=lambda name: gold[name]["exact"])
    assert f"{gold[best]['exact']:.1f} on exact" in page.inner_text("#finding-gold .headline")
    for name, scores in gold.items():
        figures = scores["exact"], scores["low"]["exact"], scores["high"]["exact"]
        cell = page.locator("#table-gold tr", has_text=name).locator("td").first
        assert cell.inner_text().split() == "{:.1f} {:.1f}-{:.1f}".format(*figures).split()
    assert (
        copied(page, "#table-gold", "Markdown") in (wired.folder / "report/tables.md").read_text()
    )


def test_every_system_is_shown_and_defined(wired, page):
    rows = dict(text.split("\n") for text in page.locator("#tables tbody th").all_inner_texts())
    assert {name.split()[0] for name in rows} == wired.metrics().keys()
    assert all(rows.values())


def test_other_data_is_not_presented_as_ecqa(wired, page):
    assert "not ECQA's official files" in page.inner_text(".notice")
    texts = page.text_content("main"), (wired.folder / "report/tables.md").read_text()
    for text in texts:
        assert text.count("ECQA") == 1
        assert not re.search(r"paper: \d|\[[\d.]+\]|paper prints|as published|annotators", text)


def test_each_plot_has_an_anchor_a_caption_and_a_name(page):
    read = """(all) => all.map((own) => [own.id,
        own.querySelector('figcaption').textContent, own.querySelector('[role=img]').ariaLabel])"""
    plots = page.locator("figure").evaluate_all(read)
    assert all(map(all, plots))
    anchors = {anchor.removeprefix("plot-") for anchor, _, _ in plots}
    assert len(anchors) == len(plots)
    assert anchors >= {"xgp-rouge", "silver-tau", "recall", "training-generators", "data-verbs"}


def test_text_from_the_data_stays_text(page):
    assert len(ids(page)) == 4
    assert "</script><img src=x onerror=alert(1)> {{ 7 * 7 }}" in page.inner_text("#cards")
    assert page.locator("img").count() == 0


def test_a_phone(page):
    for box in page.get_by_role("checkbox").all():
        box.check()
    assert "first of 2 runs" in page.inner_text("#cards")
    check_fits_a_phone(page)
