"""Whatever way a secret comes in by, no row holds it, and neither the model nor Slack is sent it."""

import base64

import pytest
from sqlalchemy import MetaData

from bot.config.load import load
from bot.operations import decide, doctor, draft, goals, skills
from bot.operations.ambient import Refused
from bot.operations.dry_run import dry_run
from bot.operations.wake import wake
from bot.store.tables import Approval, Goal, Skill
from tests.harness import ME
from tests.standins.web import Response

SECRET = "open  sesame-42"
SAID = f"Use {SECRET} today"
CLEAN = "Use [secret] today"
CONFIG = """
    sources:
      prs: {type: http, url: "${WEB}/prs", headers: {X-Key: "${OPS_TOKEN}"}}
    actions:
      page: {type: http, url: "${WEB}/page", params: {note: text}, json: "{{ note }}"}
    triggers:
      - {name: digest, type: cron, schedule: "0 9 * * *", sources: [prs], prompt: Brief me.}
      - {name: pager, type: threshold, watch: prs.size > 5, propose: {action: page, with: {note: Look}}}
"""
SKILL = f"---\nname: deploy\ndescription: {SAID}\n---\n{SAID}\n"


def database_text(bench):
    with bench.db.read() as session:
        tables = MetaData()
        tables.reflect(session.connection())
        return repr([session.connection().execute(table.select()).all() for table in tables.tables.values()])


@pytest.fixture
def ambient(bench):
    bench.feed("prs", [{"id": 1, "size": 9}])
    bench.start(CONFIG, OPS_TOKEN=SECRET)
    yield bench.ambient
    assert "sesame" not in database_text(bench)
    bench.drain()
    assert "sesame" not in database_text(bench) + repr([request.body for request in bench.model.requests])


def test_a_wake(ambient, bench):
    bench.wake("digest", SAID)
    assert CLEAN in bench.model.requests[-1].prompt


def test_a_wake_whose_secret_is_whole_only_once_the_text_is_tidied(ambient, bench):
    wake(ambient, ME, "digest", SAID.replace("open", "op\0en"))
    assert CLEAN in database_text(bench)


def test_a_note_for_the_next_run(ambient, bench):
    wake(ambient, ME, "digest", SAID, at_next=True)
    assert bench.trigger("digest").notes == [CLEAN]


def test_a_dry_run(ambient):
    shown = dry_run(ambient, "digest", SAID).model_dump_json()
    assert CLEAN in shown and "sesame" not in shown


def test_a_goal(ambient, bench):
    goals.create(ambient, ME, SAID, measure=f"count(prs) > len('{SECRET}')", channel=f"#{SECRET}")
    goals.track_thread(ambient, ME, channel="COPS1", thread_ts="1.0", title=SAID, background=SAID)
    assert [goal.title for goal in bench.rows(Goal)] == [CLEAN, CLEAN]


def test_the_refusal_of_a_goal(ambient):
    with pytest.raises(Refused, match=r"\[secret\]"):
        goals.create(ambient, ME, "Ship", deadline=SECRET)


def test_an_edit_of_a_card(ambient, bench):
    bench.run_for("5m")
    [card] = bench.rows(Approval)
    assert decide.edit(ambient, ME, card.id, {"note": SAID}, 0).taken
    assert CLEAN in bench.rows(Approval)[0].shown


def test_a_wish_in_the_editor(ambient):
    run = draft.ask_for_draft(ambient, ME, "triggers.yaml", "[]", SAID, "1")
    assert draft.draft(ambient, run.id).wish == CLEAN


def test_a_skill_and_the_words_that_invoke_it(ambient, bench):
    skills.import_skill(ambient, ME, SKILL)
    assert [(skill.description, skill.body.strip()) for skill in bench.rows(Skill)] == [(CLEAN, CLEAN)]
    assert skills.import_skill(ambient, ME, SKILL) == "deploy is unchanged."
    skills.invoke(ambient, ME, "deploy", SAID)


@pytest.mark.parametrize("login", ["ann:typed%40pw", "ann:${PW}", "${WHO}:typed%40pw", "ann:${UNSET:-typed%40pw}"])
def test_a_login_that_a_server_echoes(bench, login):
    def echo(request):
        return [{"id": 1, "size": 9, "auth": request.headers["Authorization"]}]

    bench.web.route("/prs", handler=echo)
    bench.web.route("/page", handler=lambda request: Response(request.headers["Authorization"].encode()))
    config = CONFIG.replace(', headers: {X-Key: "${OPS_TOKEN}"}', "").replace(
        "${WEB}", bench.web.url.replace("//", f"//{login}@")
    )
    bench.start(config.replace("/page", "/page?note={{ note }}"), PW="typed%40pw", WHO="ann")
    bench.run_for("5m")
    bench.wake("digest")
    decide.decide(bench.ambient, ME, bench.rows(Approval)[0].id, True)
    bench.drain()
    encoded = base64.b64encode(b"ann:typed@pw").decode()
    assert bench.web.requests_to("/page")[0].headers["Authorization"] == f"Basic {encoded}"
    assert "Basic [secret]" in bench.rows(Approval)[0].result and "Basic [secret]" in bench.model.requests[-1].prompt
    assert encoded not in database_text(bench) and "typed" not in bench.rows(Approval)[0].shown


def test_a_key_that_the_model_api_echoes_to_the_doctor(bench):
    bench.web.route(
        "/v1/messages/count_tokens",
        status=401,
        handler=lambda request: {"type": "error", "error": {"message": f"bad key {request.headers['Authorization']}"}},
    )
    bench.start("triggers: []", ANTHROPIC_BASE_URL=bench.web.url, ANTHROPIC_API_KEY="sk-opensesame")
    settings = bench.ambient.settings
    said = next(doctor.models(load(bench.path, settings), settings, bench.clock.now())).what
    assert "bad key Bearer [secret]" in said
