"""A handout in Chromium, under the site's security policy."""

from playwright.sync_api import expect

from tests import browser
from tests.course.kit import CHECK, assignment, write
from tests.web.kit import Server

HANDOUT = rf"""
Good: $\frac{{a}}{{b}}$. Bad: $\frac{{a}}{{<b>$. No link: $\href{{https://example.edu}}{{a}}$.

$$ {" + ".join("abcdefghijklmnopqrstuvwxyz")} \label{{eq:sum_1}} $$

| Test | What the test asks |
|---|---|
| Stump | `stump = Stump(); stump.fit(X, y); stump.predict(new_rows); stump.predict(others)` |

![A tree](<树 1.svg>) ![Elsewhere](https://elsewhere.invalid/a.png)
"""
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90">
<script>document.documentElement.id = "ran"</script></svg>"""


def test_formulas_and_pictures_show_on_a_phone_and_an_svg_cannot_run(tmp_path):
    own = assignment(tmp_path / "hw", CHECK)
    write(own / "student", {"handout.md": HANDOUT, "树 1.svg": SVG})
    with Server(own) as server, browser.window(390) as context:
        page, complaints, fetched = context.new_page(), [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(server.access["s1"]["link"])
        expect(page.locator("#handout .katex")).to_have_count(3, timeout=40_000)
        assert page.locator("tex-formula code").all_inner_texts() == [r"$\frac{a}{<b>$"]
        assert page.locator("tex-formula a").count() == 0
        assert page.evaluate("document.fonts.load('1em KaTeX_Main').then(all => all.length)") == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.set_viewport_size({"width": 1200, "height": 800})
        assert page.locator(".prose table").evaluate("t => t.scrollWidth - t.clientWidth") == 0
        picture = page.get_by_alt_text("A tree")
        assert picture.evaluate("img => img.naturalWidth") == 900
        assert (complaints, [url for url in fetched if not url.startswith(server.url)]) == ([], [])

        page.goto(server.url + picture.get_attribute("src"))
        assert page.evaluate("[document.documentElement.id, window.origin]") == ["", "null"]
