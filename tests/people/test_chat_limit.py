"""`dailyChatUsd`."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from bot.budget import ledger
from bot.store.runs import add_run
from bot.store.tables import Charge, RunKind
from tests.conversations.conftest import ANSWER
from tests.people.conftest import ANA, BEN, PEOPLE

LIMITED = PEOPLE.replace("ana-dev", "ana-dev, dailyChatUsd: 0.50")


def test_one_who_has_spent_their_limit_waits_for_the_next_day_and_the_others_do_not(team, bench):
    team.start(people=LIMITED)
    team.say(ANA, "First")
    with bench.db.write() as session:
        charge = session.get_one(Charge, 1)
        assert charge.person == ANA
        charge.cost = 499_999
    refused, others = team.say(ANA, "In a channel", "#ops"), team.say(BEN, "Mine")
    assert len(bench.model.requests) == 2 and "your own daily chat limit" in team.texts(refused)[0]
    assert ANSWER in team.texts(others)[0]
    bench.clock.set(bench.clock.now() + timedelta(days=1))
    assert ANSWER in team.texts(team.say(ANA, "Tomorrow"))[0]


def test_a_limit_of_nothing_says_whose_limit_it_is(team, bench):
    team.start(people=LIMITED.replace("0.50", "0"))
    assert "your dailyChatUsd of $0" in team.texts(team.say(ANA, "Hello"))[0]
    assert not bench.model.requests


def test_requests_at_the_same_time_cannot_reserve_past_it(db, clock):
    def reserve(person):
        allowance = ledger.Allowance("chat", 10_000, daily_budget=250, person=person)
        with db.write() as session:
            run = add_run(session, clock.now(), RunKind.CHAT, "lane", "message")
            return ledger.reserve(session, clock.now(), run, 100, allowance, model="m", timeout=timedelta(minutes=1))

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(reserve, [ANA, BEN] * 6))
    assert sorted(each.person for each in results if isinstance(each, Charge)) == [ANA, ANA, BEN, BEN]
    assert all(each.passing for each in results if isinstance(each, ledger.Refusal))
