"""Where a fact goes, and who can see and forget it."""

import pytest

from bot.agent import memory
from bot.operations.ambient import Refused
from bot.operations.memory import WITHHELD, facts, forget
from bot.store.tables import Approval, Fact, Skill
from bot.web import roster
from tests.conversations.conftest import actor
from tests.standins.model import tool_call
from tests.standins.slack_workspace import APPROVER, MEMBER, OWNER, PRIVATE, STRANGER

EVERYONE = OWNER, APPROVER, MEMBER, STRANGER
CALENDAR = 'sources: {calendar: {type: http, url: "${WEB}/calendar"}}\n'


def keep(bench, text, **scope):
    with bench.db.write() as session:
        return memory.remember(session, bench.clock.now(), text, **scope)


def texts(bench):
    return [fact.text for fact in bench.rows(Fact)]


def use(talk, person, channel, tool, **arguments):
    """What the tool answers."""
    talk.answers.append(tool_call(tool, **arguments))
    talk.say(person, "Please do.", channel)
    return talk.asked("chat")[-1].body["messages"][-1]["content"][0]["content"].partition("\n")[2].rpartition("\n")[0]


@pytest.mark.parametrize(
    ("scope", "read_by", "unread_by"),
    [
        ({}, [OWNER, APPROVER, MEMBER], []),
        ({"agent": "scout"}, [OWNER, APPROVER], []),
        ({"person": APPROVER}, [OWNER, APPROVER], []),
        ({"person": STRANGER}, [OWNER, APPROVER, STRANGER], []),
        ({"private_to": MEMBER}, [MEMBER], []),
        ({"private_to": STRANGER}, [STRANGER], [OWNER]),
        ({"channel": PRIVATE, "person": MEMBER}, [APPROVER], []),
        ({"channel": "CGONE0001"}, [], [OWNER]),
        ({"sources": ["calendar"]}, [OWNER], []),
        ({"private_to": MEMBER, "sources": ["calendar"]}, [], [MEMBER]),
    ],
)
def test_every_fact_has_somebody_who_can_forget_it_and_nobody_else_can(idle, bench, scope, read_by, unread_by):
    talk = idle.start(CALENDAR + "triggers: []")
    bench.slack.kick(PRIVATE, OWNER)
    fact = keep(bench, "the code is 4711", **scope)
    listed = {each: [row.text for row in facts(talk.ambient, actor(each))] for each in EVERYONE}
    assert listed == {each: [fact.text] * (each in read_by) + [WITHHELD] * (each in unread_by) for each in EVERYONE}
    assert bool(roster.facts(talk.ambient, fact.agent)) == (OWNER in read_by)
    for person in set(EVERYONE) - {*read_by, *unread_by}:
        with pytest.raises(Refused):
            forget(talk.ambient, actor(person), fact.id)
    forget(talk.ambient, actor([*read_by, *unread_by][-1]), fact.id)
    assert texts(bench) == []


def test_while_slack_will_not_say_who_is_in_a_channel_its_facts_are_listed_only_there(talk, bench):
    keep(bench, "the code is 4711", channel=PRIVATE)
    bench.slack.fail("conversations.members", "internal_error", times=100)
    assert facts(talk.ambient, actor(OWNER)) == []
    assert [each.text for each in facts(talk.ambient, actor(OWNER), PRIVATE)] == ["the code is 4711"]


def test_what_is_learnt_in_a_private_channel_stays_there(talk, bench):
    draft = {"name": "zanzibar", "description": "Buying Zanzibar", "body": "Pay."}
    updates = {OWNER: ["leads the Zanzibar deal"]}
    talk.insights.append({"outcome": "open", "user_model_updates": updates, "skill_draft": draft})
    use(talk, OWNER, "#private", "remember", fact="We are buying Zanzibar")
    bench.run_for("1h")
    assert [fact.channel for fact in bench.rows(Fact)] == [PRIVATE, PRIVATE] and bench.rows(Skill) == []
    for channel in ("#general", None, "#private"):
        use(talk, OWNER, channel, "recall", query="buying deal")
        assert talk.asked("chat")[-1].text.count("Zanzibar") == (4 if channel == "#private" else 0)


def test_a_fact_drawn_from_a_source_stays_with_its_readers(idle, bench):
    bench.feed("calendar", [{"id": 1, "title": "Dentist"}])
    talk = idle.start(
        CALENDAR + "triggers: [{name: day, type: cron, schedule: '0 9 * * *', channel: '#ops', sources: [calendar]}]"
    )
    bench.model.queue(tool_call("remember", fact="Olive sees the dentist"))
    bench.wake("day")
    assert [fact.sources for fact in bench.rows(Fact)] == [["calendar"]]
    assert "Nothing is remembered" in use(talk, MEMBER, None, "recall", query="dentist")
    assert "dentist" in use(talk, OWNER, None, "recall", query="dentist")


@pytest.mark.parametrize("scope", [{"private_to": MEMBER}, {"channel": PRIVATE}, {"sources": ["calendar"]}])
def test_no_scope_reveals_or_pushes_out_the_facts_of_another(talk, bench, scope):
    keep(bench, "the code is 4711", **scope)
    assert keep(bench, "The code is 4711.", **scope) is None
    assert keep(bench, "the code is 4711", private_to=OWNER) and keep(bench, "the code is 4711")
    for number in range(memory.MAX_FACTS):
        keep(bench, f"filler {number}", channel="COTHER001")
    assert texts(bench).count("the code is 4711") == 3
    for number in range(memory.MAX_FACTS):
        keep(bench, f"more {number}", **scope)
    assert texts(bench).count("the code is 4711") == 2


def test_a_fact_has_its_date_in_the_readers_zone_and_a_name(talk, bench):
    bench.run_until("20:00")  # the next day in Tokyo
    fact = keep(bench, "likes tea", person=MEMBER)
    assert use(talk, MEMBER, None, "recall", query="morgan") == f"[{fact.id}] 2027-01-05, about Morgan: likes tea"
    assert facts(talk.ambient, actor(MEMBER))[0].details == "5 Jan 2027 · about you"
    assert facts(talk.ambient, actor(OWNER))[0].details == "4 Jan 2027 · about Morgan"


def test_the_model_forgets_only_what_its_asker_could(talk, bench):
    hidden = keep(bench, "is leaving", private_to=OWNER), keep(bench, "is leaving", channel=PRIVATE)
    theirs, _ = keep(bench, "likes tea", person=OWNER), keep(bench, "likes coffee", person=MEMBER)
    for name in (*(str(fact.id) for fact in hidden), "is leaving", " "):
        assert use(talk, MEMBER, "#general", "forget", fact=name).startswith("No such fact")
    assert "only Olive or an approver" in use(talk, MEMBER, "#general", "forget", fact=theirs.id)
    assert "several facts match" in use(talk, MEMBER, "#general", "forget", fact="likes")
    assert use(talk, MEMBER, "#general", "forget", fact="coffee") == "Forgotten: likes coffee"
    assert use(talk, APPROVER, "#private", "forget", fact=f"[{hidden[1].id}]") == "Forgotten: is leaving"
    assert [fact.id for fact in bench.rows(Fact)] == [hidden[0].id, theirs.id]


def test_a_trigger_forgets_its_own_facts_and_none_about_people(idle, bench):
    idle.start("triggers: [{name: day, type: cron, schedule: '0 9 * * *', timezone: UTC, prompt: Tidy up.}]")
    keep(bench, "likes tea", person=OWNER), keep(bench, "the queue is slow")
    bench.model.queue(tool_call("forget", fact="tea"), tool_call("forget", fact="queue"))
    bench.run_until("09:01")
    assert texts(bench) == ["likes tea"]


@pytest.mark.parametrize(("allowed", "cards"), [("[remember, forget]", 1), ("[remember]", 0)])
def test_a_users_own_action_named_forget_wins_where_it_is_allowed(idle, bench, allowed, cards):
    talk = idle.start(f"""
        actions: {{forget: {{type: http, url: "${{WEB}}/erase", params: {{fact: string}}}}}}
        agents: {{default: {{toolsAllowed: {allowed}}}}}
        triggers: []
    """)
    keep(bench, "likes tea")
    talk.answers.append(tool_call("forget", fact="likes tea"))
    talk.say(OWNER, "Forget that.")
    assert len(bench.rows(Approval)) == len(texts(bench)) == cards
