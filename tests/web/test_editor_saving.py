"""Saving beside somebody else, and the versions that a save keeps."""

import codecs
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.operations.editing import versions
from bot.store.tables import Value
from bot.web.editing import bases
from bot.web.server import WebServer
from tests.web.configs import BACKLOG, DIGEST
from tests.web.conftest import Dashboard
from tests.web.test_editor import SECRET, WITH_SECRET

MINE, THEIRS = DIGEST.replace("Brief me.", "Mine."), DIGEST.replace("0 9", "0 7")
BOTH = THEIRS.replace("Brief me.", "Mine.")


def press(dashboard, page, step, **typed):
    return dashboard.post(f"/editor/triggers/{step}".rstrip("/"), **page.fields | typed)


def opened(dashboard, query=""):
    return dashboard.get(f"/editor/triggers{query}")


def save(dashboard, text):
    return press(dashboard, opened(dashboard), "save", text=text)


def test_changes_to_different_lines_merge_in_another_process_and_in_the_files_own_style(dashboard, bench):
    page = opened(dashboard.start(DIGEST))
    bench.path.write_bytes(codecs.BOM_UTF8 + THEIRS.replace("\n", "\r\n").encode())
    other = Dashboard(bench).serve(WebServer(bench.ambient, healthy=lambda: None))
    try:
        review = press(other, page, "review", text=MINE, csrf=other.csrf)
    finally:
        other.close()
    assert "Those changes are merged with yours" in review.text and review.fields["text"] == BOTH
    assert "Saved triggers.yaml." in press(dashboard, review, "save", csrf=dashboard.csrf).text
    assert bench.path.read_bytes() == codecs.BOM_UTF8 + BOTH.replace("\n", "\r\n").encode()


def test_a_change_after_the_review_is_merged_and_reviewed_before_it_is_saved(dashboard, bench):
    review = press(dashboard, opened(dashboard.start(DIGEST)), "review", text=MINE)
    bench.path.write_text(THEIRS)
    again = press(dashboard, review, "save")
    assert again.status == 409 and "merged with yours" in again.text and bench.path.read_text() == THEIRS
    press(dashboard, again, "save")
    assert bench.path.read_text() == BOTH


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("mine", "# mine\n"), ("theirs", "# theirs\n"), ("both", "# theirs\n# mine\n"), ("own", "# ours\n")],
)
def test_a_conflict_is_settled_by_itself_and_the_other_changes_of_both_stay(dashboard, bench, choice, kept):
    page = opened(dashboard.start("# note\n" + DIGEST))
    bench.path.write_text("# theirs\n" + THEIRS)
    conflict = press(dashboard, page, "review", text="# mine\n" + MINE)
    assert conflict.status == 409 and "Keep mine # mine Keep the file's # theirs" in conflict.text
    assert press(dashboard, conflict, "resolve", **{"choice-0": ""}).status == 409
    bench.path.write_text("# theirs\n" + THEIRS + "# later\n")
    press(dashboard, press(dashboard, conflict, "resolve", **{"choice-0": choice, "own-0": "# ours"}), "save")
    assert bench.path.read_text() == kept + BOTH + "# later\n"


def test_a_file_that_was_deleted_or_created_meanwhile_loses_nothing(dashboard, bench):
    page = opened(dashboard.start(DIGEST))
    bench.path.unlink()
    review = press(dashboard, page, "review", text=MINE)
    assert "was deleted while you were editing" in review.text and review.fields["text"] == MINE
    bench.path.write_text(DIGEST)
    conflict = press(dashboard, review, "save")
    assert "was created while" in conflict.text and "Keep the file's prompt: Brief me." in conflict.text
    bench.path.unlink()
    press(dashboard, review, "save")
    assert bench.path.read_text() == MINE


def test_a_text_whose_base_is_forgotten_overwrites_nothing(dashboard, bench, monkeypatch):
    monkeypatch.setattr(bases, "MAX_KEPT", 1)
    page = opened(dashboard.start(DIGEST))
    bench.path.write_text(THEIRS)
    opened(dashboard)
    assert len([row for row in bench.rows(Value) if row.key.startswith("editor.base:")]) == 1
    assert "Conflict 2 of 2" in press(dashboard, page, "save", text=MINE).text and bench.path.read_text() == THEIRS


def test_a_secret_that_is_changed_meanwhile_merges_and_is_neither_shown_nor_stored(dashboard, bench):
    page, newer = opened(dashboard.start(WITH_SECRET)), "ghp_theNextTokenInLine456"
    bench.path.write_text(WITH_SECRET.replace(SECRET, newer))
    conflict = press(dashboard, page, "review", text=page.fields["text"].replace("acme/api", "acme/web"))
    lost = press(dashboard, conflict, "resolve", **{"choice-1": "mine"})
    assert "no longer in the file" in lost.text and press(dashboard, lost, "save").status == 400
    review = press(dashboard, page, "review", text=page.fields["text"].replace("Brief me.", "Mine."))
    press(dashboard, review, "save")
    assert bench.path.read_text() == WITH_SECRET.replace(SECRET, newer).replace("Brief me.", "Mine.")
    stored = [row.value for row in bench.rows(Value) if row.key.startswith("editor.")]
    everything = f"{stored} {conflict.html} {lost.html} {review.html}"
    assert "acme/api" in str(stored) and SECRET not in everything and newer not in everything


def test_the_guard_judges_the_merged_text(dashboard, bench):
    source = "sources:\n  disk:\n    type: command\n    command: [df]\n"
    page = opened(dashboard.start(source + DIGEST))
    bench.path.write_text(DIGEST)
    assert "No errors" in press(dashboard, page, "review", text=source + MINE).text
    conflict = press(dashboard, page, "review", text=source.replace("df", "du") + DIGEST)
    review = press(dashboard, conflict, "resolve", **{"choice-0": "mine"})
    assert "cannot be saved from the dashboard" in review.text
    assert press(dashboard, review, "save").status == 400 and bench.path.read_text() == DIGEST


def test_the_agents_draft_is_paid_once_and_merges(dashboard, bench):
    bench.model.queue({"summary": "Done.", "edits": [{"find": "Brief me.", "replace": "Mine."}]})
    page = opened(dashboard.start(DIGEST))
    first, second = (press(dashboard, page, "draft", wish="Mine").response.url.path for _ in range(2))
    bench.drain()
    assert first == second and len(bench.model.requests) == 1
    bench.path.write_text(THEIRS)
    assert press(dashboard, dashboard.get(first), "review", text=MINE).fields["text"] == BOTH


def test_a_secret_that_was_just_typed_is_not_given_to_the_agent(dashboard, bench):
    page = press(dashboard, opened(dashboard.start(DIGEST)), "draft", text=WITH_SECRET, wish="Tidy it")
    assert "holds a new secret" in page.text and page.fields["wish"] == "Tidy it" and bench.runs() == []


@pytest.mark.parametrize("onces", [("same", "same"), ("", "")])
def test_a_save_that_is_sent_twice_saves_once_and_says_so_twice(dashboard, bench, onces):
    fields = press(dashboard, opened(dashboard.start(DIGEST)), "review", text=MINE).fields

    def send(once):
        return dashboard.api.post("/editor/triggers/save", data=fields | {"once": once}).json()["said"]

    with ThreadPoolExecutor() as pool:
        assert [*pool.map(send, onces), send(onces[0])] == ["Saved triggers.yaml."] * 3
    assert [each.path.read_text() for each in versions.kept(bench.path)] == [DIGEST]


def test_an_earlier_version_is_restored_through_the_review_and_that_can_be_undone(dashboard, bench):
    save(dashboard.start(DIGEST), MINE)
    assert ("a", {"class": "grow name", "href": "/editor/triggers/versions/1"}) in opened(dashboard, "/versions").tags
    review = press(dashboard, opened(dashboard, "/versions/1"), "review")
    assert "+ prompt: Brief me." in review.text and bench.path.read_text() == MINE
    press(dashboard, review, "save")
    assert bench.path.read_text() == DIGEST and opened(dashboard, "/versions/2").fields["text"] == MINE
    assert "no longer kept" in opened(dashboard, "/versions/9").text


@pytest.mark.parametrize(("mode", "after"), [("safe", DIGEST), ("all", WITH_SECRET)])
def test_a_secret_of_an_earlier_version_stays_hidden_and_comes_back_only_past_the_guard(dashboard, bench, mode, after):
    save(dashboard.start(WITH_SECRET, AMBIENT_WEB_EDIT=mode), DIGEST)
    bench.reload()
    pages = [opened(dashboard, "/versions/1")]
    for step in ("review", "save"):
        pages.append(press(dashboard, pages[-1], step))
    assert bench.path.read_text() == after and not any(SECRET in page.html for page in pages)


def test_versions_are_few_private_beside_the_real_file_and_unseen_by_git(tmp_path, bench, monkeypatch):
    monkeypatch.setattr(versions, "MAX_KEPT", 2)
    real, link = tmp_path / "repo" / "real.yaml", tmp_path / "link.yaml"
    real.parent.mkdir()
    real.touch(0o644)
    link.symlink_to(real)
    for data in (b"1", b"2", b"3\r\n", b"3\r\n"):
        versions.keep(link, data, bench.clock.now())
    kept = versions.kept(link)
    assert [(each.path.read_bytes(), each.path.stat().st_mode & 0o777) for each in kept] == [
        (b"3\r\n", 0o600),
        (b"2", 0o600),
    ]
    assert kept[0].path.parent.parent == real.parent and kept[0].replaced_at == bench.clock.now()
    if git := shutil.which("git"):
        subprocess.run([git, "init", "-q"], cwd=real.parent, check=True)
        assert subprocess.check_output([git, "status", "--porcelain"], cwd=real.parent) == b"?? real.yaml\n"


def test_a_save_that_cannot_keep_the_version_before_says_so(dashboard, bench):
    (bench.directory / versions.FOLDER).write_text("in the way")
    assert (
        "Saved triggers.yaml, but the version before it could not be kept" in save(dashboard.start(DIGEST), MINE).text
    )
    assert bench.path.read_text() == MINE


@pytest.mark.parametrize("data", [DIGEST.rstrip().encode(), codecs.BOM_UTF8 + b"# a\r\n# b\r" + DIGEST.encode()])
def test_an_unchanged_text_downloads_as_the_file_is(dashboard, bench, data):
    dashboard.start(DIGEST).bench.path.write_bytes(data)
    page = opened(dashboard)
    assert press(dashboard, page, "download", text=page.fields["text"].replace("\n", "\r\n")).response.content == data


def test_an_open_form_goes_into_a_review_or_a_download_or_says_why_not(dashboard):
    form = press(dashboard, opened(dashboard.start(DIGEST)), "", open="form digest")
    typed = {"pace": "schedule", "prompt": "Mine.", "wish": "Half a wish", "view": "edit", "text": THEIRS}
    assert press(dashboard, form, "download", **typed).html == BOTH
    back = press(dashboard, press(dashboard, form, "review", **typed), "")
    assert (back.fields["text"], back.fields["wish"]) == (BOTH, "Half a wish")
    assert ("input", {"type": "radio", "name": "view", "value": "edit", "checked": None}) in back.tags
    for step in ("review", "download", "draft"):
        page = press(dashboard, form, step, **typed, when="at nine")
        assert "the open form must first be mended or cancelled" in page.text
        assert (page.fields["when"], page.fields["prompt"]) == ("at nine", "Mine.")


def test_every_address_that_a_step_leaves_leads_to_the_editor(dashboard):
    dashboard.start(DIGEST)
    for step in ("review", "form", "save", "resolve", "download", "draft"):
        page = dashboard.get(f"/editor/heartbeat/{step}")
        assert (page.status, page.response.url.path) == (200, "/editor/heartbeat")
    assert "That draft is no longer kept" in dashboard.get("/editor/drafts/7").text


def test_a_link_to_an_entry_finds_its_lines_and_its_sources_also_when_it_is_broken(dashboard, bench):
    assert "backlog, lines 10–14It reads queue, line 2" in opened(dashboard.start(BACKLOG), "?entry=backlog").text
    assert "This text has no gone." in opened(dashboard, "?entry=gone").text
    (bench.directory / "HEARTBEAT.md").write_text("tasks:\n  - name: look\n    interval: 1h\n    prompt: Look.\n")
    assert "look, lines 2–4" in dashboard.get("/editor/heartbeat?entry=look").text
    assert "queue, line 2" in opened(dashboard, "?source=queue").text
    bench.path.write_text(BACKLOG.replace("watch:", "wtch:"))
    assert "backlog, lines 10–14" in opened(dashboard, "?entry=backlog").text


@pytest.mark.parametrize(
    ("typed", "old", "theirs"), [({"prompt": "Mine."}, "Brief me.", "Theirs."), ({"when": "0 7 * * *"}, "0 9", "0 8")]
)
def test_a_form_shows_a_change_on_disk_to_its_field_before_it_replaces_it(dashboard, bench, typed, old, theirs):
    form = press(dashboard, opened(dashboard.start(DIGEST)), "", open="form digest")
    bench.path.write_text(DIGEST.replace(old, theirs))
    asked = press(dashboard, form, "review", pace="schedule", **typed)
    assert theirs in asked.text.partition("has come to say")[2][:30] and asked.fields.items() >= typed.items()
    assert press(dashboard, asked, "review", pace="schedule").fields["text"] == (MINE if "prompt" in typed else THEIRS)


def test_a_form_whose_entry_has_left_the_file_says_so_and_keeps_what_was_typed(dashboard, bench):
    form = press(dashboard, opened(dashboard.start(DIGEST)), "", open="form digest")
    bench.path.write_text(DIGEST.replace("digest", "brief"))
    page = press(dashboard, form, "review", pace="schedule", prompt="Mine.")
    assert "digest is no longer in the text" in page.text and page.fields["prompt"] == "Mine."


def test_the_review_warns_of_a_save_that_the_guard_would_not_let_it_undo(dashboard):
    page = opened(dashboard.start(BACKLOG))
    assert "cannot undo this" not in press(dashboard, page, "review", text=BACKLOG.replace("1000", "2000")).text
    review = press(dashboard, page, "review", text="triggers: []\n")
    assert "cannot undo this" in review.text
    press(dashboard, review, "save")
    dashboard.bench.reload()
    assert "cannot be saved" in press(dashboard, opened(dashboard, "/versions/1"), "review").text


def test_a_file_with_mixed_line_endings_gets_its_commonest(dashboard, bench):
    dashboard.start(DIGEST)
    bench.path.write_bytes(DIGEST.replace("\n", "\r\n", 1).encode())
    save(dashboard, MINE)
    assert bench.path.read_bytes() == MINE.encode()
