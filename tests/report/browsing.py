"""Real Chromium, on pages that may raise no error and load nothing else."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def launched(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def opened(browser, path, width=1280):
    viewport, faults = {"width": width, "height": 800}, []
    page = browser.new_page(viewport=viewport, permissions=["clipboard-read", "clipboard-write"])
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert faults == []


def copied(page, table, form):
    page.locator(table).get_by_role("button", name=form).click()
    page.locator(table).get_by_text(f"Copied as {form}").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def ids(page):
    return page.locator("article .id").all_inner_texts()


def check_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach((own) => own.open = true)")
    overflowing = "(all) => all.filter((own) => own.scrollWidth > own.clientWidth).length"
    assert page.locator("html, nav, .scrolled, article").evaluate_all(overflowing) == 0
    widths = page.locator(".cell").evaluate_all("(all) => all.map((own) => own.clientWidth)")
    assert min(widths) > 300
    menu = page.locator("nav").bounding_box()
    for link in page.locator("nav a").all():
        link.click()
        heading = page.locator(link.get_attribute("href")).locator("h1, h2").first.bounding_box()
        assert menu["height"] <= heading["y"] < 200
