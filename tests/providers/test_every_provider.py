"""One suite for all providers: single requests, and then the whole engine."""

import json
from datetime import timedelta

import pytest

from bot.agent.providers.base import ModelError, Trouble, create_within
from bot.store.tables import Charge, Fact
from tests.conversations.conftest import Talk
from tests.providers.conftest import SCHEMA, STRUCTURED, text_of
from tests.standins.loopback import Fault, json_response
from tests.standins.model import Answer, tool_call
from tests.standins.slack_workspace import OWNER

DIGEST = """
sources:
  prs: {type: http, url: "${WEB}/prs"}
triggers:
  - {name: digest, type: cron, schedule: "0 9 * * *", prompt: Say how the week looks., channel: "#general"}
"""


def spent(bench):
    return sum(charge.cost for charge in bench.rows(Charge))


def test_an_answer_its_usage_and_a_free_count(route):
    route.server.queue(Answer("Grüße zurück", input_tokens=30, output_tokens=7))
    models = route.models()
    assert models.count_tokens(route.request()) > 0 and not route.server.bill
    answer = models.create(route.request())
    assert (text_of(answer), answer["stop_reason"]) == ("Grüße zurück", "end_turn")
    assert (answer["usage"]["input_tokens"], answer["usage"]["output_tokens"]) == (30, 7)
    [sent] = route.server.billed
    assert (sent.system, sent.prompt) == ("Be brief.", "Grüße") and ":" not in sent.model


def test_structured_output_is_asked_for_and_read_even_from_a_code_fence(route):
    route.server.queue('Here it is {as asked}:\n```json\n{"mood": "```"}\n```\nAnything else?')
    assert json.loads(text_of(route.create(**STRUCTURED))) == {"mood": "```"}
    assert route.server.billed[0].schema == SCHEMA


def test_each_failure_is_sorted_free_and_sent_once(route):
    models = route.models()
    models.create(route.request())
    troubles = {
        Trouble.ACCOUNT: ("bad_key", "forbidden", "out_of_credit"),
        Trouble.BUSY: ("rate_limited", "server_error", "overloaded"),
        Trouble.REJECTED: ("bad_request", "too_large", "not_found"),
    }
    for trouble, name in ((trouble, name) for trouble, names in troubles.items() for name in names):
        fault = route.server.fail(name, retry_after=7, times=None)
        with pytest.raises(ModelError) as caught:
            models.create(route.request())
        fault.release()
        assert (caught.value.trouble, fault.hits) == (trouble, 1), name
        assert json.loads(fault.response.body)["error"]["message"].rstrip(".") in str(caught.value)
        assert caught.value.retry_after == (timedelta(seconds=7) if name == "rate_limited" else None)
    assert len(route.server.billed) == 1


def test_an_unknown_model_is_rejected_also_by_the_free_count(route):
    request, models = route.request(model=route.id.replace("5-5", "9-9").replace("8b", "9b")), route.models()
    for ask in (models.create, models.count_tokens):
        with pytest.raises(ModelError, match=r"9-9|9b") as caught:
            ask(request)
        assert caught.value.trouble is Trouble.REJECTED


def test_a_request_that_went_out_and_got_no_message_may_be_billed(route):
    models = route.models()
    models.create(route.request())  # a connection that was kept from this would escape the deadline
    trickle = route.server.trickle("messages")
    with pytest.raises(ModelError, match="did not answer within") as late:
        create_within(models, route.request(), timedelta(seconds=0.4))
    assert route.server.wait_for(lambda: trickle.hung_up) == 1
    route.server.drop()
    with pytest.raises(ModelError, match="broke") as dropped:
        models.create(route.request())
    route.server.add_fault(Fault("messages", "answer", json_response({"status": "fine"})))
    with pytest.raises(ModelError, match="not a message") as odd:
        models.create(route.request())
    assert {each.value.trouble for each in (late, dropped, odd)} == {Trouble.UNKNOWN}
    assert len(route.server.billed) == 3


def test_a_server_that_is_down_is_busy(route):
    models = route.models()
    models.count_tokens(route.request())
    route.server.stop()
    for ask in (models.create, models.count_tokens):
        with pytest.raises(ModelError, match="could not be reached") as caught:
            ask(route.request())
        assert caught.value.trouble is Trouble.BUSY


def test_the_engine_calls_a_tool_posts_and_reflects_for_what_the_server_bills(route, bench):
    bench.feed("prs", [{"id": 1, "title": "Fix the login page"}])
    route.server.queue(tool_call("look", source="prs"), "The week looks calm.", "Use a migration.")
    route.server.queue({"outcome": "resolved", "user_model_updates": {OWNER: ["Works on the orders table"]}})
    route.start(bench, DIGEST, slack=True, AMBIENT_OWNER=OWNER).run_for("2h")
    assert bench.outcomes("digest") == ["posted"] and "The week looks calm." in bench.posts()[0]
    assert "Fix the login page" in route.server.billed[1].prompt
    Talk(bench).say(OWNER, "How do I change the orders table?")
    bench.run_for("1h")
    assert bench.posts()[1] == "Use a migration."
    assert [fact.text for fact in bench.rows(Fact)] == ["Works on the orders table"]
    assert spent(bench) == route.server.bill > 0 and len(bench.rows(Charge)) == 4


def test_the_cap_holds_when_each_answer_costs_its_most(route, bench):
    route.server.worst_case = True
    route.start(bench, DIGEST.replace("0 9 * * *", "0 * * * *"), AMBIENT_DAILY_CAP_USD="0.12").run_for("6h")
    assert 2 <= len(route.server.billed) < 6
    assert 60_000 < route.server.bill == spent(bench) <= 120_000


def test_a_reply_with_no_usage_or_only_zeros_is_charged_in_full(route, bench):
    said = {"content": [{"type": "text", "text": "Calm."}], "choices": [{"message": {"content": "Calm."}}]}
    zeros = dict.fromkeys(("input_tokens", "output_tokens", "prompt_tokens", "completion_tokens", "total_tokens"), 0)
    route.start(bench, DIGEST)
    for body in (said, said | {"usage": zeros}):
        route.server.add_fault(Fault("messages", "answer", json_response(body)))
        assert bench.wake("digest").outcome == "posted"
    assert [charge.cost == charge.reserved > 0 for charge in bench.rows(Charge)] == [True, True]


def test_a_refused_account_costs_nothing_is_told_once_and_mends_by_itself(route, bench):
    fault = route.server.fail("bad_key", times=None)
    route.start(bench, DIGEST.replace("0 9 * * *", "0 * * * *")).run_for("2h")
    assert fault.hits and spent(bench) == 0
    assert sum("invalid x-api-key" in notice for notice in bench.notices()) == 1
    fault.release()
    bench.run_for("1h")
    assert "stand-in model's answer" in bench.posts()[-1] and spent(bench) == route.server.bill
