"""A promise that was called off, moved or kept is not chased, even with no model. The examples are model-labelled."""

import pytest

from bot.listening.surroundings import surroundings
from bot.listening.suspects import suspect
from bot.listening.talk import Talk
from tests.listening.scripts import ZONE, at, fate, left_open, said, script

PROMISED = "ana: @ben I'll send the pricing deck Thursday"
THURSDAY, FRIDAY, MONDAY = "Thu 07 Jan 18:00", "Fri 08 Jan 18:00", "Mon 11 Jan 18:00"
CHATTER = [f"{who}: {text}" for who, text in [("cat", "the build is green"), ("ana", "lunch is here")] * 30]

CALLED_OFF = [
    "scratch that",
    "Never mind, we don't need it",
    "actually I won't be sending it",
    "I can't make Thursday, sorry",
    "Not going to happen this week",
    "the pricing deck is cancelled",
    "We dropped the deck",
    "deck is on hold until further notice",
    "Change of plans: no deck",
    "@cat is taking this over",
    "handed the deck to Cat",
    "Cat will send the deck instead",
    "forget what I said about the deck",
    "Postponing this",
    "I need more time on the deck",
    "Thursday isn't going to work",
    "turns out it's no longer needed",
    "The client pulled out, so no deck",
    "not doing the deck after all",
    "I take that back",
    "we're not going ahead",
    "putting this off for now",
    "Thursday's out",
    "make that June 1",
    "pushing it to the next sprint",
    "The client cancelled, so I won't send it",
    "Cat is making the deck instead of me",
    "going to miss Thursday",
    "Ben has offered to do the deck",
]
MOVED = {
    "make that Friday": FRIDAY,
    "Friday, sorry": FRIDAY,
    "*Friday": FRIDAY,
    "Actually, Friday": FRIDAY,
    "pushing the deck to Monday": MONDAY,
    "moving it from Thursday to Friday": FRIDAY,
    "Friday instead of Thursday": FRIDAY,
    "Friday, not Thursday": FRIDAY,
    "can't do Thursday, Friday it is": FRIDAY,
    "Thursday is too tight. More like Monday": MONDAY,
    "won't get to it until Monday": MONDAY,
    "the deck slips to next week": "Fri 15 Jan 18:00",
    "deck is delayed, new ETA Jan 12": "Tue 12 Jan 18:00",
    "It'll be Friday morning, I'm out Monday": "Fri 08 Jan 12:00",
    "can I push it to Friday?": FRIDAY,
    "need one more day": FRIDAY,
    "this will slip by a week": "Thu 14 Jan 18:00",
    "Monday at the earliest": MONDAY,
    "Thursday -> Friday": FRIDAY,
    "the deck is coming Monday, not Thursday": MONDAY,
    "Make that 4pm UTC Wednesday": "Wed 06 Jan 17:00",
    "make it 8pm": "Thu 07 Jan 20:00",
    "make that Wednesday": "Wed 06 Jan 18:00",
    "I'll send it Monday instead": MONDAY,
    "Sorry, running behind. I'll have the deck by Friday": FRIDAY,
    "I won't make Thursday, but I'll send it Monday": MONDAY,
    "Update on the deck: I'll share the final version Friday": FRIDAY,
    "will send the deck Wednesday": "Wed 06 Jan 18:00",
    "I'll send the pricing deck Thursday": THURSDAY,
}
PLACES = {"thread": ["Tue 09:00 ana>: {}"], "channel": ["ana: {}"], "much later": [*CHATTER, "Tue 15:00 ana: {}"]}


def placed(place, words):
    *before, last = PLACES[place]
    return script(PROMISED, *before, last.format(words))


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("words", CALLED_OFF)
def test_its_maker_calls_it_off(words, place):
    assert left_open(placed(place, words)) == {}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("words", MOVED)
def test_a_moved_promise_falls_due_once_at_its_new_time(words, place):
    assert [due for due in left_open(placed(place, words)).values() if due] == [MOVED[words]]


@pytest.mark.parametrize("line", ["ben>: {}", "ben: {}", "Wed 09:00 ben: @ana {}", "cat>: {}"])
@pytest.mark.parametrize(
    ("words", "outcome"),
    [(each, "cancelled") for each in ("no need", "Don't bother, I already have it", "we don't need the deck anymore")]
    + [
        (each, "cancelled")
        for each in ("I'll do it myself", "I'll take this one", "let's skip it", "you can drop that")
    ]
    + [
        ("no rush, Monday is fine", MONDAY),
        ("Take another 24 hours over it", FRIDAY),
        ("it can wait until Friday", FRIDAY),
        ("could you make it Friday?", FRIDAY),
    ]
    + [(each, "open") for each in ("thanks!", "great, no rush", "no need to hurry", "can't wait", "don't forget it")]
    + [
        (each, "open")
        for each in ("I won't read it before Friday lunch?", "is it cancelled?", "can you make it today?")
    ],
)
def test_others_may_release_its_maker(line, words, outcome):
    assert fate(script(PROMISED, line.format(words))) == outcome


@pytest.mark.parametrize(
    "lines",
    [
        ["ana>: working on it today"],
        ["Thu 09:00 ana>: still on track for Thursday"],
        ["Thu 09:00 ana>: still planning on today"],
        ["ana>: I won't forget"],
        ["ana>: almost done"],
        ["ben>: make that a PDF please"],
        ["ana>: can't get to it today"],
        ["ana>: sorry, in meetings until 3pm"],
        ["ana>: sorry for the delay"],
        ["ana>: I can't find the template"],
        ["ana>: the export is done, just the layout left"],
        ["ben>: great, I'll review it Friday"],
        ["ana: sorry, running late"],
        ["ana: I don't think so"],
        ["ana: https://example.com/funny"],
        ["ana: I'll take a look tomorrow"],
        ["ana>: not sent yet"],
        ["ana>: it's not cancelled"],
        ["ana>: fyi I'm out Friday"],
        ["ana: standup is cancelled"],
        ["ana: can't make the retro tomorrow"],
        ["ana: the offsite moved to Friday"],
        ["ana: standup is cancelled, let's do Friday"],
        ["ana: merged the login fix"],
        ["ana: have a good day, see you Friday"],
        ["ana: where is the VPN config?", "ana: never mind"],
        ["Tue 09:00 cat: can you restart the runner?", "ana: done"],
        ["cat: lunch at noon", "ana>1: can't today"],
        ["cat: the build is red", "cat: flaky test", "cat: never mind"],
        ["Tue 09:00 ben: is the wifi down?", "ben: never mind"],
        ["bot>: cancelled"],
    ],
)
def test_other_talk_leaves_it_standing(lines):
    assert fate(script(PROMISED, *lines)) == "open"


@pytest.mark.parametrize(
    "line",
    [
        "ana>: sent!",
        "ana>: here you go",
        "ana>: https://docs.example.com/d/1",
        "ana: Just sent the deck",
        "ana: Here's the deck: https://docs.example.com/d/1",
        "Wed 09:00 ana: the pricing deck is ready",
    ],
)
def test_its_maker_says_that_it_is_kept(line):
    assert fate(script(PROMISED, line)) == "answered"


@pytest.mark.parametrize("where", ["ana", "ana>"])
@pytest.mark.parametrize("words", ["I'll fix the login bug Friday", "I'll also book the room Friday"])
def test_another_promise_does_not_take_its_place(where, words):
    assert left_open(script(PROMISED, f"{where}: {words}")) == {0: THURSDAY, 1: FRIDAY}


@pytest.mark.parametrize("words", ["I'll wrap it up Friday", "Legal is slow, I'll have the final copy on Friday"])
def test_in_its_thread_other_words_may_promise_it_anew(words):
    assert left_open(script(PROMISED, f"ana>: {words}")) == {1: FRIDAY}


def test_anybody_may_take_it_over_or_call_it_off_by_name():
    assert left_open(script(PROMISED, "cat>: I'll take over the deck and have it by Friday")) == {1: FRIDAY}
    assert fate(script(PROMISED, *CHATTER, "cat: The pitch is off, no need for the deck")) == "cancelled"
    assert fate(script(PROMISED, *CHATTER, "cat: The party is off, no need for the cake")) == "open"


def test_promises_that_differ_by_a_number_are_two():
    messages = script("ana: I'll send the Q3 report Thursday", "ana: I'll send the Q4 report Friday")
    assert left_open(messages) == {0: THURSDAY, 1: FRIDAY}


@pytest.mark.parametrize("where", ["ana", "ana>"])
@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("the deck is cancelled", {1: FRIDAY}),
        ("dropping the login fix", {0: THURSDAY}),
        ("can't do Thursday", {1: FRIDAY}),
        ("pushing the deck to Monday", {0: MONDAY, 1: FRIDAY}),
        ("I'll send the deck Monday instead", {1: FRIDAY, 2: MONDAY}),
    ],
)
def test_of_two_promises_only_the_one_that_is_named_changes(where, words, left):
    assert left_open(script(PROMISED, f"{where}: I'll fix the login bug Friday", f"Tue 09:00 {where}: {words}")) == left


def test_it_is_about_what_was_asked_for():
    lines = ["ben: could you send me the contract?", "ana>: I'll do it Thursday", *CHATTER]
    assert fate(script(*lines, "Wed 09:00 ben: we no longer need the contract"), 1) == "cancelled"
    assert fate(script(*lines, "Wed 09:00 ben: we no longer need the room"), 1) == "open"


def test_it_may_change_more_than_once():
    lines = [PROMISED, "ana>: make that Friday", "Fri 09:00 ana>: Friday won't work either, Monday"]
    assert left_open(script(*lines)) == {0: MONDAY}
    assert left_open(script(*lines, "ana: the deck is cancelled")) == {}
    assert left_open(script(PROMISED, "Tue 09:00 ana: I'll send it Friday instead", "ana: we dropped the deck")) == {}
    assert left_open(script(PROMISED, "ana>: scratch that", "Tue 09:00 ana>: back on, I'll send it Friday")) == {
        2: FRIDAY
    }


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("I'll send it Thursday EDIT: not happening", "cancelled"),
        ("[cancelled] I'll send it Thursday", "cancelled"),
        ("I'll send it Thursday (edit: make that Friday)", FRIDAY),
        ("I'll send it Thursday. Actually, make that Tuesday", "Tue 12 Jan 18:00"),
        ("I'll send it Thursday\nUpdate: tomorrow, sorry", THURSDAY),
        ("I'll send it Thursday (done)", "answered"),
        ("Update: the old plan is cancelled. I'll send the new one Thursday", "open"),
        ("On Thursday I'll make that change", "open"),
        ("Never mind the typo, I'll send it Thursday", "open"),
    ],
)
def test_an_edit_may_change_it(text, outcome):
    assert fate([said(text, edited_at=at("Wed 09:00"))]) == (outcome if outcome != THURSDAY else "open")


@pytest.mark.parametrize(
    "line",
    [
        "ana: Legal says the pricing can never leave the building",
        "ana: das wird leider nichts",
        "ana>: das wird leider nichts",
        "ben: Priya gave me her deck, which covers it",
        "ben: @ana we went with another vendor",
        "ana: the whole launch is cancelled",
    ],
)
def test_what_the_rules_cannot_read_reaches_the_model_however_late(line):
    messages = script(PROMISED, *CHATTER, f"Wed 16:00 {line}", *["cat: more talk"] * 30)
    assert messages[len(CHATTER) + 1] in surroundings(suspect(messages[0], ZONE), Talk(messages))
