"""Nothing that is typed in the editor is lost, in a real browser."""

from bot.operations.editing import versions
from tests.web.browser import button, enter, expect
from tests.web.configs import BACKLOG, DIGEST
from tests.web.conftest import TOKEN
from tests.web.test_editor_saving import BOTH, MINE, THEIRS


def source(tab):
    return tab.get_by_label("The text of triggers.yaml")


def wish(tab):
    return tab.get_by_label("What the agent should change")


def restored(tab):
    return tab.get_by_text("Your unsaved draft is restored")


def press(tab, name):
    """A button or a link that loads a page. Returns once that page's scripts have run."""
    with tab.expect_event("load"):
        button(tab, name).or_(tab.get_by_role("link", name=name)).click()


def save(tab):
    button(tab, "Save").dblclick()
    expect(tab.locator("#toast")).to_have_text("Saved triggers.yaml.")
    tab.wait_for_url("**/editor/triggers")


def without_the_week(tab):
    """Its simulation is slow, and is tested elsewhere."""
    tab.context.route("**/week", lambda route: route.abort())
    return tab


def test_back_then_save_keeps_both_changes_and_a_double_click_saves_once(tab, dashboard, bench):
    enter(without_the_week(tab), dashboard.start(DIGEST), "/editor")
    source(tab).fill(DIGEST.replace("0 9", "0 99"))
    expect(tab.get_by_role("region", name="Preview")).to_contain_text("Line 4")
    source(tab).fill(MINE)
    press(tab, "Review and save")
    bench.path.write_text(THEIRS)
    for move in (tab.go_back, tab.go_forward):
        move()
        expect(source(tab)).to_have_value(MINE)
    expect(button(tab, "Merge now")).to_be_visible()
    press(tab, "Review and save")
    save(tab)
    assert bench.path.read_text() == BOTH and len(versions.kept(bench.path)) == 1
    bench.path.write_text(DIGEST)
    tab.go_back()
    expect(source(tab)).to_have_value(DIGEST)
    expect(tab.locator("#drafts")).to_be_empty()


def test_resolving_an_edit_conflict(tab, dashboard, bench):
    enter(without_the_week(tab), dashboard.start(DIGEST), "/editor")
    source(tab).fill(MINE + "# mine\n")
    bench.path.write_text(THEIRS.replace("Brief me.", "Theirs."))
    press(tab, "Review and save")
    expect(tab.locator("pre.mine")).to_contain_text("Mine.")
    expect(tab.locator("pre.theirs")).to_contain_text("Theirs.")
    tab.get_by_label("New text for conflict 1").fill("    prompt: Ours.")
    tab.reload()
    press(tab, "Review and save")
    expect(tab.get_by_label("Write it anew")).to_be_checked()
    press(tab, "Review the result")
    save(tab)
    assert bench.path.read_text() == THEIRS.replace("Brief me.", "Ours.")


def test_text_form_wish_and_view_survive_leaving_and_signing_out_until_they_are_discarded(tab, dashboard):
    enter(without_the_week(tab), dashboard.start(DIGEST), "/editor")
    source(tab).fill(THEIRS)
    wish(tab).fill("Half a wish")
    press(tab, "Edit digest in a form")
    tab.get_by_label("Prompt").fill("Mine.")
    tab.get_by_role("radio", name="Edit").check()
    press(tab, "HEARTBEAT.md")
    expect(wish(tab)).to_have_value("")
    press(tab, "triggers.yaml")
    expect(restored(tab)).to_be_visible()
    tab.context.clear_cookies()
    press(tab, "Put it in the text")
    tab.get_by_label("Token").fill(TOKEN)
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Prompt")).to_have_value("Mine.")
    press(tab, "Put it in the text")
    expect(source(tab)).to_have_value(BOTH)
    expect(tab.get_by_role("radio", name="Edit")).to_be_checked()
    press(tab, "Review and save")
    press(tab, "Goals")
    press(tab, "Editor")
    expect(source(tab)).to_have_value(BOTH)
    expect(wish(tab)).to_have_value("Half a wish")
    press(tab, "Discard it")
    expect(source(tab)).to_have_value(DIGEST)
    expect(tab.locator("#drafts")).to_be_empty()


def test_two_tabs_keep_a_draft_each_which_outlasts_the_tab_and_a_restore(tab, dashboard, bench):
    enter(without_the_week(tab), dashboard.start(DIGEST), "/editor")
    other = tab.context.new_page()
    other.goto(tab.url)
    source(tab).fill(MINE)
    source(other).fill(THEIRS)
    tab.reload()
    expect(source(tab)).to_have_value(MINE)
    press(tab, "Review and save")
    save(tab)
    other.close()
    press(tab, "Open that one")
    expect(source(tab)).to_have_value(THEIRS)
    press(tab, "Merge now")
    expect(source(tab)).to_have_value(BOTH)
    press(tab, "Earlier versions")
    press(tab, "Version 1")
    press(tab, "Restore…")
    save(tab)
    assert bench.path.read_text() == DIGEST
    later = tab.context.new_page()
    later.goto(tab.url)
    expect(source(later)).to_have_value(BOTH)


def test_asking_the_agent_again_after_going_back_pays_once(tab, dashboard, bench):
    bench.model.queue({"summary": "Done.", "edits": [{"find": "Brief me.", "replace": "Mine."}]})
    enter(tab, dashboard.start(DIGEST), "/editor")
    source(tab).fill(THEIRS)
    wish(tab).fill("Say mine")
    press(tab, "Draft with agent")
    expect(tab.get_by_text("The agent is writing")).to_be_visible()
    bench.drain()
    tab.go_back()
    expect(restored(tab)).to_be_visible()
    press(tab, "Draft with agent")
    press(tab, "Use this draft")
    expect(source(tab)).to_have_value(BOTH)
    expect(tab.locator("#drafts")).to_be_empty()
    assert len(bench.runs()) == 1


def test_the_link_from_a_trigger_selects_its_lines_and_saving_works(tab, dashboard, bench):
    padded = BACKLOG.replace("triggers:", "# filler\n" * 100 + "triggers:") + "# filler\n" * 100
    enter(without_the_week(tab), dashboard.start(padded), "/triggers/backlog")
    press(tab, "triggers.yaml, line")
    expect(source(tab)).to_be_focused()
    selected = "area => [area.value.slice(area.selectionStart, area.selectionEnd), Math.round(area.scrollTop / 21)]"
    text, top = source(tab).evaluate(selected)
    assert text == BACKLOG.partition("triggers:\n")[2].rstrip() and 100 < top < 110
    button(tab, "queue, line 2").click()
    assert source(tab).evaluate(selected) == [BACKLOG.split("\n")[1], 0]
    source(tab).fill(padded.replace("1000", "2000"))
    press(tab, "Review and save")
    save(tab)
    assert "2000" in bench.path.read_text()
