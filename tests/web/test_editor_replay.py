"""The editor's review plays the kept week against the text."""

from tests.simulation.test_replay import PRS, QUIETER
from tests.sources.test_history import pr


def test_the_review_lists_the_posts_that_an_edit_saves(dashboard, bench):
    bench.feed("prs", [])
    dashboard.start(PRS)
    for number in (1, 2):
        bench.feed("prs", [pr(number, author="bot", title=f"<b>Bump {number}</b>")])
        bench.run_for("1h")
    page = dashboard.post("/editor/triggers/past", text=QUIETER).text
    assert "2 fewer posts; 2 fewer model calls" in page and "not what the model would say" in page
    assert "<b>Bump 2</b>" in page
    assert "Nothing would differ" in dashboard.post("/editor/triggers/past", text=PRS).text


def test_the_review_says_when_there_is_no_history(dashboard):
    dashboard.start(PRS.partition("triggers:")[0] + "triggers: []")
    page = dashboard.post("/editor/triggers/past", text=PRS).text
    assert "There is no history" in page and "No history of prs: no trigger has read it" in page
