"""Reading what stands in the stand-in Slack, as a person there would."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from chaos.script import ALARM, ESCALATES, FOLLOW_UP, REVIEWED, TOKEN
from chaos.world import PAGER
from tests.standins.slack_workspace import Message

Thread = tuple[str, str]

_CARD = re.compile(rf"/act\?job=({TOKEN.pattern})")
_AUTO_PILOT = re.compile(rf"Auto Pilot:.*?used tidy \((done|failed|outcome unknown).*?({TOKEN.pattern})", re.DOTALL)
_REVIEW = re.compile(rf"{REVIEWED} ({TOKEN.pattern})")
_RESULT = re.compile(r"\W*(Done|Failed|Outcome unknown):")


def thread_of(message: Message) -> Thread:
    return message.channel, message.thread_ts or message.ts


@cache
def _text_of(message: Message, edits: int) -> str:
    """Thousands of messages are read twice a second, on the cores that the bot needs."""
    return message.visible


class Posts:
    """The bot's messages, sorted by what they are."""

    def __init__(self, messages: Iterable[Message]) -> None:
        self.cards: dict[str, list[Message]] = defaultdict(list)  # by job
        self.results: dict[Thread, list[str]] = defaultdict(list)  # Done, Failed or Outcome unknown
        self.auto_pilot: dict[str, list[str]] = defaultdict(list)  # done, failed or outcome unknown, by token
        self.reviews: dict[str, list[Message]] = defaultdict(list)  # by the token of the round's step
        self.delays: dict[Thread, list[Message]] = defaultdict(list)  # that say that an answer will be late
        self.answers: dict[Thread, list[Message]] = defaultdict(list)
        self.lines: dict[Thread, list[Message]] = defaultdict(list)  # that announce a follow-up
        self.follow_ups: dict[Thread, list[Message]] = defaultdict(list)
        self.news: dict[str, list[Message]] = defaultdict(list)  # by each token that they name
        self.alerts: dict[str, list[Message]] = defaultdict(list)  # by each token that they name
        self.escalations: dict[tuple[str, str], list[Message]] = defaultdict(list)  # by token and channel
        self.recoveries: dict[tuple[str, str], list[Message]] = defaultdict(list)
        self.notices: list[str] = []  # to the owner
        self.copies: dict[str, list[Message]] = defaultdict(list)  # by the mark that a post carries
        for message in messages:
            if message.metadata:
                self.copies[str(message.metadata["event_payload"])].append(message)
            text = _text_of(message, message.edits)
            if message.channel == PAGER or ALARM.search(text):
                self._sort_alarm(message, text)
            else:
                self._sort(message, text)

    def _sort(self, message: Message, text: str) -> None:
        if message.channel.startswith("D"):
            self.notices.append(text)
        elif result := _RESULT.match(text):
            self.results[thread_of(message)].append(result[1])
        elif use := _AUTO_PILOT.search(text):
            self.auto_pilot[use[2]].append(use[1])
        elif review := _REVIEW.search(text):
            self.reviews[review[1]].append(message)
        elif "I cannot answer yet" in text:
            self.delays[thread_of(message)].append(message)
        elif card := _CARD.search(text):
            self.cards[card[1]].append(message)
        elif "I will check back here" in text:
            self.lines[thread_of(message)].append(message)
        elif FOLLOW_UP in text:
            self.follow_ups[thread_of(message)].append(message)
        elif message.thread_ts:
            self.answers[thread_of(message)].append(message)
        else:
            for token in set(TOKEN.findall(text)):
                self.news[token].append(message)

    def _sort_alarm(self, message: Message, text: str) -> None:
        for token in set(ALARM.findall(text)):
            if ESCALATES in text:
                self.escalations[token, message.channel].append(message)
            elif "Recovered" in text:
                self.recoveries[token, message.channel].append(message)
            else:
                self.alerts[token].append(message)
