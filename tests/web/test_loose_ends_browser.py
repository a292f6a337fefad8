"""The page of loose ends, and the menu that it lengthens, on a phone."""

from itertools import pairwise

from tests.web.browser import button, enter, expect
from tests.web.test_loose_ends import CONFIG

LABELS = """links => links.map(link => {
    const label = document.createRange();
    label.selectNode(link.querySelector(".icon").nextSibling);
    const {left, right} = label.getBoundingClientRect();
    return [left, right];
})"""


def test_the_menus_labels_keep_apart_and_an_alert_can_be_taken(tab, dashboard):
    dashboard.bench.feed("sites", [{"id": "a" * 150, "ok": False}])
    dashboard.start(CONFIG).bench.run_for("1m")
    enter(tab, dashboard, "/loose-ends")
    for width in (320, 360):
        tab.set_viewport_size({"width": width, "height": 740})
        labels = tab.locator(".side nav a").evaluate_all(LABELS)
        assert all(after[0] - before[1] >= 3.5 for before, after in pairwise(labels)) and labels[-1][1] <= width
        assert tab.evaluate("document.documentElement.scrollWidth") == width
    button(tab, "Acknowledge").click()
    expect(tab.locator("#loose-end-1")).to_contain_text("has it")
