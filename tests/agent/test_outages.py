from datetime import timedelta

import pytest

from bot.agent.ask import Answer, Cause
from bot.store.tables import Notice

MINUTE = timedelta(minutes=1)


def keep_asking(desk, times, every):
    causes = set()
    for _ in range(times):
        causes.add(desk.think().cause)
        desk.clock.advance(every)
    return causes


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        *(
            (error, Cause.ACCOUNT)
            for error in ("out_of_credit", "low_balance", "usage_limit", "spend_limit", "bad_key")
        ),
        *((error, Cause.UNAVAILABLE) for error in ("rate_limited", "overloaded", "server_error")),
        *((error, Cause.UNUSABLE) for error in ("bad_request", "not_found")),
    ],
)
def test_an_http_error_is_one_request_and_costs_nothing(desk, error, cause):
    desk.open().model.fail(error, times=None)
    assert desk.think().cause is cause
    assert len(desk.model.requests) == 1
    assert [(charge.status, charge.cost) for charge in desk.charges()] == [("released", 0)]


def test_one_busy_reply_pauses_nobody_and_its_retry_after_is_passed_on(desk):
    desk.open().model.fail("rate_limited", retry_after=90)
    assert desk.think().retry_at == desk.clock.now() + timedelta(seconds=90)
    assert isinstance(desk.think(), Answer) and desk.notices() == []


@pytest.mark.parametrize(("error", "most"), [("out_of_credit", 12), ("overloaded", 30)])
def test_hours_of_refusals_are_few_requests_and_one_notice_and_end_by_themselves(desk, error, most):
    desk.open().model.fail(error, times=None)
    keep_asking(desk, 90, MINUTE)
    assert len(desk.model.requests) <= most and len(desk.notices()) == 1
    desk.model.heal()
    desk.clock.advance(15 * MINUTE)
    assert isinstance(desk.think(), Answer) and isinstance(desk.think(), Answer)
    assert desk.rows(Notice) == []


def test_a_person_who_has_just_bought_credit_need_not_wait(desk):
    desk.open().model.fail("out_of_credit")
    assert [desk.think().cause, desk.think().cause] == [Cause.ACCOUNT] * 2
    assert isinstance(desk.think(job=desk.job(woke_by="wake")), Answer)


def test_a_new_key_ends_the_pause_at_once(desk):
    desk.open(ANTHROPIC_API_KEY="sk-ant-wrong")
    assert desk.think().cause is Cause.ACCOUNT
    assert isinstance(desk.restart(**desk.model.env).think(), Answer)


def test_a_pause_does_not_outlast_a_clock_that_was_set_back(desk):
    desk.open().model.fail("out_of_credit")
    desk.think()
    desk.clock.advance(-timedelta(days=365))
    assert isinstance(desk.think(), Answer)


@pytest.mark.parametrize("own_timeout", [False, True])
def test_a_request_that_hangs_times_out_and_is_charged_its_reservation(desk, own_timeout):
    desk.open(AMBIENT_MODEL_TIMEOUT="60" if own_timeout else "0.2").model.hang()
    refusal = desk.think(timeout=timedelta(seconds=0.2) if own_timeout else None)
    assert refusal.cause is Cause.UNAVAILABLE
    (charge,) = desk.charges()
    assert (charge.status, charge.cost) == ("unknown", charge.reserved)


def test_after_two_unknown_fates_only_free_probes_are_sent_until_one_works(desk):
    desk.open().model.drop(on="*", times=None)
    assert keep_asking(desk, 60, MINUTE) == {Cause.UNAVAILABLE}
    assert len(desk.model.requests) == 2 and len(desk.notices()) == 1
    assert {request.endpoint for request in desk.model.log[2:]} == {"count_tokens"}
    desk.model.heal()
    assert isinstance(desk.think(), Answer) and desk.rows(Notice) == []


def test_the_cap_is_not_burnt_when_probes_work_and_answers_never_come(desk):
    desk.open().model.drop(times=None)
    keep_asking(desk, 60, MINUTE)
    assert len(desk.model.requests) <= 5 and len(desk.notices()) == 1


def test_an_answer_between_two_unknown_fates_keeps_calls_going(desk):
    desk.open()
    for _ in range(2):
        desk.model.drop()
        assert desk.think().cause is Cause.UNAVAILABLE
        assert isinstance(desk.think(), Answer)
    assert desk.notices() == []
