"""What holds of the rules in any conversation, and however long a message is."""

import random
import time
from datetime import timedelta

import pytest

from bot.agent.data import as_json, size
from bot.listening import judging
from bot.listening.promised_time import MAX_AHEAD
from bot.listening.settling import settled
from bot.listening.surroundings import MAX_AFTER, surroundings
from bot.listening.suspects import suspect
from bot.listening.talk import Talk
from tests.listening.scripts import MONDAY, ZONE, said
from tests.listening.test_plans import CALLED_OFF, MOVED
from tests.listening.test_suspects import NEITHER, PROMISES, QUESTIONS

TEXTS = [*QUESTIONS, *NEITHER, *PROMISES, *CALLED_OFF, *MOVED]
WORDS = [*" ".join(TEXTS).split(), "99:99", "0/0", "31st", "0000-00-00", "9999-12-31", "24:00", "13pm", "٣", "\ud83d"]


def conversation(seed, length=80):
    """Known sentences, some with random words in them."""
    dice, messages, now = random.Random(seed), [], MONDAY
    for _ in range(length):
        now += timedelta(minutes=dice.choice([1, 5, 60, 600]))
        words = dice.choice(TEXTS).split(" ")
        for _ in range(dice.choice([0, 0, 1, 8])):
            words.insert(dice.randint(0, len(words)), dice.choice(WORDS))
        parent = dice.choice(messages[-10:]) if messages and dice.random() < 0.3 else None
        root = parent and (parent.thread_ts or parent.ts)
        messages.append(said(" ".join(words), dice.choice(["ana", "ben", "cat"]), now, thread_ts=root))
    return messages


def suspects(messages):
    return list(filter(None, (suspect(each, ZONE) for each in messages)))


@pytest.mark.parametrize("seed", range(12))
def test_in_any_conversation(seed):
    messages = conversation(seed)
    noise = [said(each.text, "app", each.written_at + timedelta(seconds=1), by_bot=True) for each in messages]
    talk, noisy = Talk(messages), Talk(random.Random(seed).sample(messages + noise, 2 * len(messages)))
    found = suspects(messages)
    assert {each.kind for each in found} == {"question", "promise"}
    for one in found:
        written_at, verdict, around = one.message.written_at, settled(one, talk), surroundings(one, talk)
        assert one.due_at is None or written_at < one.due_at <= written_at + MAX_AHEAD
        assert settled(one, noisy) == verdict, "neither bots nor the order of arrival matter"
        assert verdict is None or settled(one, talk, alone=True) == verdict
        assert verdict is None or verdict.at is None or verdict.at > written_at
        assert verdict is None or (verdict.outcome == "moved") == bool(verdict.due_at and verdict.due_at > verdict.at)
        assert one.message in around and len(around) <= MAX_AFTER + 3
        assert size(as_json(judging.case(one, talk).item)) < 4_000


@pytest.mark.parametrize("seed", range(12))
def test_a_promise_that_is_called_off_in_its_thread_is_never_chased(seed):
    messages, dice = conversation(seed), random.Random(seed)
    for one in suspects(messages):
        if one.kind == "promise":
            promise, late = one.message, messages[-1].written_at + timedelta(minutes=1)
            words = dice.choice(["scratch that", "never mind", "not going to happen", "this is cancelled"])
            off = said(words, promise.person, late, thread_ts=promise.thread_ts or promise.ts)
            assert settled(one, Talk([*messages, off])).status


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        "?",
        " ",
        "\n",
        "`",
        '"',
        "“",
        "~a ",
        ":a",
        "<@",
        "<!",
        "(",
        "> ",
        "1",
        "1 ",
        "a.",
        "a?",
        "http://",
        "hi, ",
        "I'll ",
        "I'll do it by 3, ",
        "not ",
        "take ",
        "in 1 ",
        "bump ",
        "@ ",
        "edit: ",
        "so ",
        "_",
        "&",
    ],
)
def test_no_long_message_holds_the_rules_up(piece):
    text = piece * (40_000 // len(piece))
    lines = [f"I'll send it Thursday {text}", f"where is it? {text}", text, f"{text}?"]
    messages = [said(each, when=MONDAY + timedelta(minutes=n)) for n, each in enumerate(lines)]
    began, talk = time.process_time(), Talk(messages)
    for one in suspects(messages):
        settled(one, talk, alone=True)
        judging.case(one, talk)
    assert time.process_time() - began < 1
