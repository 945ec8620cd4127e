import re

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(wired, browser):
    page, faults, address = browser.new_page(), [], (wired.root / "data/sample/report/index.html")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda r: r.url == address.as_uri() or faults.append(r.url))
    page.goto(address.as_uri())
    yield page
    assert faults == []


def test_tables_hold_the_metrics_beside_the_papers(wired, page):
    scores = wired.metrics()["gold-dense-topk"]
    cell = (
        f"{scores['exact']:.1f} ({scores['low']['exact']:.1f}-{scores['high']['exact']:.1f}) [49.7]"
    )
    assert cell in page.locator("figure", has_text="Table 8").inner_text()
    markdown = (wired.root / "data/sample/report/tables.md").read_text()
    assert cell in markdown
    assert "authors' test split" in markdown
    for caption in ("by depth", "threshold τ", "Training the generators", "Figure 2b"):
        assert page.locator("figure", has_text=caption).locator("svg").is_visible()


def test_text_from_the_data_stays_text(page):
    assert "</script><img src=x onerror=alert(1)> {{ 7 * 7 }}" in page.inner_text("#cards")
    assert page.locator("img").count() == 0


def test_search(page):
    assert page.inner_text("#count") == "4 of 4 questions"
    id_ = page.locator("article h3 small").nth(2).inner_text()
    page.fill("#search", id_.upper())
    assert page.locator("article h3 small").all_inner_texts() == [id_]
    page.fill("#search", "nothing holds this")
    assert page.locator("article").count() == 0


def test_sorting_and_matched_pairs(wired, page):
    for box in page.locator("#shown input").all():
        box.uncheck()
    page.select_option("#sort", "gold-bm25-air")

    def means():
        cards = (card.locator(".score").all_inner_texts() for card in page.locator("article").all())
        return [sum(map(int, scores)) / len(scores) for scores in cards]

    worst_first = means()
    assert worst_first == sorted(worst_first)
    assert worst_first[0] < worst_first[-1]
    assert sum(worst_first) / 4 == pytest.approx(wired.metrics()["gold-bm25-air"]["exact"], abs=0.5)
    page.select_option("#order", label="best first")
    assert means() == worst_first[::-1]

    row = page.locator("article tr", has=page.locator("mark")).first
    line = row.locator("p", has=page.locator("mark")).first.inner_text()
    text, number = re.fullmatch(r"(.*) = (\d+) \(1.00\)", line).groups()
    assert f"{number} {text}" in row.locator("td").first.inner_text()
