import codecs
import os

import pytest

from bot.operations.ambient import Refused
from bot.operations.editing import files
from bot.store.tables import Day
from bot.web import rehearsal
from tests.web.configs import DIGEST

SECRET = "ghp_typedIntoTheFile123"
WITH_SECRET = f"sources:\n  prs: {{type: github, repo: acme/api, token: {SECRET}}}\n{DIGEST}"


def send(dashboard, step, text, key="triggers", **fields):
    fields.setdefault("version", dashboard.get(f"/editor/{key}").fields["version"])
    return dashboard.post(f"/editor/{key}/{step}", text=text.replace("\n", "\r\n"), **fields)


def test_a_save_keeps_the_line_ends_the_mark_the_mode_and_the_link(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "triggers.yaml"
    real.write_bytes(codecs.BOM_UTF8 + b"a\r\nb\r\n")
    real.chmod(0o600)
    link.symlink_to(real)
    opened = files.read(link)
    files.save(link, opened.text.replace("b", "é"), opened.version)
    assert real.read_bytes() == codecs.BOM_UTF8 + "a\r\né\r\n".encode()
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_a_save_that_fails_halfway_leaves_the_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "triggers.yaml"
    path.write_text("old\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refused, match="No space left"):
        files.save(path, "new\n", files.read(path).version)
    assert path.read_text() == "old\n" and list(tmp_path.iterdir()) == [path]


def test_an_error_stops_the_save_names_its_line_and_keeps_the_text(dashboard, bench):
    broken = DIGEST.replace("schedule", "shedule")
    page = send(dashboard.start(DIGEST), "save", broken)
    assert page.status == 400 and "Line 4" in page.text and "did you mean 'schedule'" in page.text
    assert page.fields["text"] == broken and bench.path.read_text() == DIGEST


def test_a_change_between_review_and_save_is_a_conflict(dashboard, bench):
    review = send(dashboard.start(DIGEST), "review", DIGEST + "    budgetUsd: 0.10")
    bench.write(DIGEST + "# theirs\n")
    conflict = dashboard.post("/editor/triggers/save", **review.fields)
    assert conflict.status == 409 and "# theirs" in conflict.text and "# theirs" in bench.path.read_text()
    assert dashboard.post("/editor/triggers/save", **conflict.fields).status == 409
    review = dashboard.post("/editor/triggers/resolve", **conflict.fields | {"choice-1": "mine"})
    assert "Saved triggers.yaml" in dashboard.post("/editor/triggers/save", **review.fields).text
    assert bench.path.read_text() == DIGEST + "    budgetUsd: 0.10\n"


def test_the_checklist_is_created_from_the_template(dashboard, bench):
    assert "does not exist yet" in dashboard.start().get("/editor/heartbeat").text
    page = dashboard.post("/editor/heartbeat", open="template")
    assert "It asks for nothing" in page.text and not (bench.directory / "HEARTBEAT.md").exists()
    send(dashboard, "save", page.fields["text"], "heartbeat")
    assert "## When not to" in (bench.directory / "HEARTBEAT.md").read_text()


def test_the_preview_renders_markdown_and_keeps_html_as_text(dashboard):
    text = "**Check** <script>alert(1)</script> [a](javascript:alert(1)) ![b](https://example.com/b.png)"
    page = send(dashboard.start(), "preview", text, "heartbeat")
    tags = {tag for tag, _ in page.tags}
    assert "strong" in tags and not tags & {"script", "img"} and "<script>alert(1)</script>" in page.text
    assert not any(attributes.get("href", "").startswith("javascript") for _, attributes in page.tags)


def test_a_secret_in_the_file_is_never_shown_and_survives_a_save(dashboard, bench):
    opened = dashboard.start(WITH_SECRET).get("/editor/triggers")
    edited = opened.fields["text"].replace("Brief me.", "Be brief.")
    pages = [opened, *(send(dashboard, step, edited) for step in ("preview", "review", "download"))]
    pages += [send(dashboard, "review", edited, version="stale"), send(dashboard, "save", edited)]
    assert "${HIDDEN_" in edited and not any(SECRET in page.html for page in pages)
    assert bench.path.read_text() == WITH_SECRET.replace("Brief me.", "Be brief.")


def test_a_hidden_secret_cannot_be_moved_into_the_open(dashboard, bench):
    shown = dashboard.start(WITH_SECRET).get("/editor/triggers").fields["text"]
    mark = shown[shown.index("${HIDDEN_") :].partition("}")[0] + "}"
    for text in (f"# {mark}\n{DIGEST}", shown.replace("Brief me.", f"Say {mark}"), shown.replace("digest", mark)):
        page = send(dashboard, "save", text)
        assert page.status == 400 and SECRET not in page.html and bench.path.read_text() == WITH_SECRET


def test_a_disk_that_does_not_last_gets_a_download(dashboard):
    assert "This host wipes its disk" in dashboard.start(DIGEST, DYNO="web.1").get("/editor").text
    answer = send(dashboard, "download", DIGEST + "# new\n").response
    assert answer.text == DIGEST + "# new\n" and answer.headers["content-disposition"].endswith("triggers.yaml")


def test_nothing_is_saved_when_editing_is_off(dashboard, bench):
    page = send(dashboard.start(DIGEST, AMBIENT_WEB_EDIT="none"), "save", DIGEST + "# new\n")
    assert page.status == 400 and bench.path.read_text() == DIGEST


def test_the_week_is_simulated_from_the_unsaved_text_and_spends_nothing(dashboard, bench):
    page = send(dashboard.start(DIGEST), "week", DIGEST.replace("0 9 * * *", "0 9,15 * * 1-5"))
    assert "10 looks, 10 model calls" in page.text and "too much" not in page.text
    assert bench.model.requests == bench.runs() == []


def test_a_simulation_that_runs_out_of_time_says_so(dashboard, monkeypatch):
    monkeypatch.setattr(rehearsal, "MAX_SECONDS", 0)
    assert "too much to simulate" in send(dashboard.start(DIGEST), "week", DIGEST).text


def test_a_refused_form_keeps_what_was_typed(dashboard):
    form = {"entry": "digest", "name": "digest", "pace": "schedule", "when": "at nine", "prompt": "New words."}
    page = send(dashboard.start(DIGEST), "form", DIGEST, **form)
    assert page.status == 400 and (page.fields["when"], page.fields["prompt"]) == ("at nine", "New words.")
    applied = send(dashboard, "form", DIGEST, **form | {"when": "0 8 * * *"}).fields["text"]
    assert applied == DIGEST.replace("0 9", "0 8").replace("Brief me.", "New words.")


def test_a_draft_is_paid_from_the_chat_cap_and_shown_as_a_diff(dashboard, bench):
    bench.model.queue({"summary": "Moved it to eight.", "edits": [{"find": "0 9 *", "replace": "0 8 *"}]})
    shown = dashboard.start(WITH_SECRET).get("/editor/triggers").fields["text"]
    waiting = send(dashboard, "draft", shown, wish="An hour earlier")
    assert "The agent is writing" in waiting.text
    bench.drain()
    page = dashboard.get(waiting.response.url.path)
    assert "Moved it to eight." in page.text and '+ schedule: "0 8 * * *"' in page.text
    (request,) = bench.model.requests
    assert "An hour earlier" in request.text and "Brief me." in request.text and SECRET not in request.text
    assert [(day.cap, day.spent) for day in bench.rows(Day)] == [("chat", bench.model.bill)]
    assert bench.path.read_text() == WITH_SECRET and bench.messages() == []


@pytest.mark.parametrize(
    ("answer", "environ", "said"),
    [
        ({"summary": "Done.", "edits": [{"find": "absent", "replace": ""}]}, {}, "do not fit the text"),
        ("Sure! Here it is.", {}, "not a list of edits"),
        ("unused", {"AMBIENT_CHAT_DAILY_CAP_USD": "0.0001"}, "AMBIENT_CHAT_DAILY_CAP_USD"),
    ],
)
def test_a_draft_that_fails_says_why_and_gives_the_text_back(dashboard, bench, answer, environ, said):
    bench.model.queue(answer)
    waiting = send(dashboard.start(DIGEST, **environ), "draft", DIGEST + "# unsaved\n", wish="Anything")
    bench.drain()
    page = dashboard.get(waiting.response.url.path)
    assert said in page.text and page.fields["text"] == DIGEST + "# unsaved\n" and bench.notices() == []
