"""What settles a question with no model. The examples are model-labelled."""

import pytest

from bot.listening.settling import settled
from bot.listening.suspects import suspect
from bot.listening.talk import Talk
from tests.listening.scripts import ZONE, fate, left_open, said, script

ASKED = "ana: Where do I find the staging database password?"


@pytest.mark.parametrize(
    "reply",
    [
        "in the vault",
        "here",
        "bump the version first",
        "no",
        "👍",
        ":+1:",
        "https://wiki.example.com/db",
        "`vault read db`",
        "which one?",
        "在保险库里",
        "same place as prod",
        "no idea, but Cat set it up",
        "update: it moved to the vault",
    ],
)
def test_a_reply_from_somebody_else_settles_it(reply):
    messages = script(ASKED, f"ben>: {reply}")
    verdict = settled(suspect(messages[0], ZONE), Talk(messages))
    assert (verdict.status, verdict.by, verdict.at) == ("answered", "ben", messages[1].written_at)


@pytest.mark.parametrize("who", ["ana", "ben"])
@pytest.mark.parametrize(
    "reply",
    [
        "bump",
        "Bumping this!",
        "+1",
        "same here",
        "Same question",
        "following",
        "me too :eyes:",
        ":eyes:",
        "👀",
        "^",
        "???",
        "any update?",
        "Any news on this one?",
        "hey, any update on the password?",
        "cc @cat",
        "@cat",
        "anyone?",
        "I'd like to know too",
        "+1, seeing the same on my end",
        "did you ever figure this out?",
        "still waiting on this",
    ],
)
def test_a_bump_is_no_answer_and_no_second_question(who, reply):
    assert left_open(script(ASKED, f"{who}>: {reply}"), alone=True) == {0: None}


def test_a_file_is_an_answer_but_not_a_bots_reply_or_one_to_ambient():
    asked, reply = script(ASKED, "ben>: see the vault")
    under = {"when": reply.written_at, "thread_ts": asked.ts}
    assert fate([asked, said("", "ben", has_files=True, **under)]) == "answered"
    assert fate([asked, said("Ticket 7 was opened", "app", by_bot=True, **under)]) == "open"
    assert fate([asked, said("summarise the thread", "ben", to_bot=True, **under)]) == "open"


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("white_check_mark", "answered"),
        ("heavy_check_mark", "answered"),
        ("ballot_box_with_check", "answered"),
        ("eyes", "open"),
        ("+1", "open"),
        ("x", "open"),
    ],
)
def test_only_a_tick_settles_it(name, outcome):
    assert fate([said("Is prod down?", reactions={name: ["ben"]})]) == outcome


def test_a_deleted_question_is_withdrawn():
    assert settled(suspect(said("Is prod down?"), ZONE), Talk([])).status == "withdrawn"


def test_a_question_in_a_thread_needs_a_later_reply():
    lines = [ASKED, "ben>: in the vault", "ana>: thanks! And who can give me access?"]
    assert left_open(script(*lines)) == {2: None}
    assert left_open(script(*lines, "ben>: me, done")) == {}


@pytest.mark.parametrize(
    ("words", "outcome"),
    [(each, "answered") for each in ("never mind, found it", "nvm", "figured it out", "Solved: it was in the vault")]
    + [
        (each, "open")
        for each in ("I haven't found it", "found it in the wiki, but still no luck", "it's for the demo")
    ],
)
def test_its_asker_may_take_it_back_in_its_thread_or_by_an_edit(words, outcome):
    assert fate(script(ASKED, f"ana>: {words}")) == outcome
    assert fate(script(f"{ASKED} EDIT: {words}")) == outcome


@pytest.mark.parametrize(
    "again",
    [
        "ana>: or is it in the vault?",
        "ana: or is it in the vault?",
        "Mon 15:00 ana: any update on the staging password?",
        f"Mon 15:00 {ASKED}",
        "Tue 09:00 ana: Bumping my question, does anyone have the database password?",
    ],
)
def test_asking_again_is_no_second_loose_end(again):
    assert left_open(script(ASKED, again)) == {0: None}


@pytest.mark.parametrize(
    "other", ["ana: And who runs the offsite?", "ana: any update on the offsite?", f"ben{ASKED[3:]}"]
)
def test_another_question_is_one(other):
    assert left_open(script(ASKED, other), alone=True) == {0: None, 1: None}


@pytest.mark.parametrize(
    "lines",
    [
        ["ben: it's in the vault"],
        ["ben: try 1Password"],
        ["ben: https://wiki.example.com/secrets"],
        ["cat: lunch is here", "ben: @ana vault, under infra"],
        ["cat: lunch is here", "Mon 13:00 ben: the staging password is in the vault"],
        ["ben: vault, under infra", "ana: thanks!"],
        ["cat: lunch is here", "Mon 12:00 ana: never mind, found it"],
        ["cat: same here", "ben: you need the vault"],
        ["Mon 12:00 ana: anyone?", "ben>1: vault, under infra"],
    ],
)
def test_an_answer_outside_the_thread_is_the_models_to_judge_if_there_is_one(lines):
    assert fate(script(ASKED, *lines), alone=True) == "answered"
    assert fate(script(ASKED, *lines)) == "open"


def test_the_person_who_was_asked_may_answer_in_the_channel():
    asked = "ana: @ben which day is the release?"
    assert fate(script(asked, "ben: Wednesday"), alone=True) == "answered"
    assert fate(script(asked, "cat: lunch is here", "Tue 09:00 ben: morning all"), alone=True) == "open"


@pytest.mark.parametrize(
    "lines",
    [
        ["ben: lunch is here", "cat: on my way", "ben: pizza today"],
        ["ben: deploying to staging now"],
        ["ben: is the office open on Friday?", "cat: yes it is"],
        ["ben: @cat it's in the kitchen"],
        ["ben: I need the staging database password too, does anyone have it?"],
        ["ben: same question"],
        ["bot: the staging database was backed up"],
        ["ana: thanks in advance"],
        ["ben: I brought cake", "ana: thanks for the cake"],
        ["Wed 09:00 ben: @ana happy birthday"],
        ["ana: and is the office open on Friday?", "ana: never mind"],
        ["ben: try the wiki", "Mon 12:00 ana: bump"],
        ["ben: try the wiki", "ana: not there, still looking"],
        ["Tue 09:00 ben: yes!"],
    ],
)
def test_other_talk_does_not_swallow_a_question(lines):
    assert fate(script(ASKED, *lines), alone=True) == "open"
