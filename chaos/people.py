"""Made-up people in the stand-in Slack, who ask questions and decide on cards. Some have no right to decide."""

import random
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from chaos.posts import Posts
from chaos.script import UNFINISHED, kind_of
from chaos.world import CHANNELS, World
from tests.standins.slack import APPROVER, MEMBER, OWNER, STRANGER
from tests.standins.slack_socket import Envelope
from tests.standins.slack_workspace import Message

UNFINISHED_SHARE = 0.3  # of the questions that ask for no job
HESITATION_SECONDS = 5  # at most, over a card of the clerk's, whose trigger looks again meanwhile
RETRY_SECONDS = 12  # the stand-in makes its own three retries first


@dataclass(eq=False)
class Deed:
    """Something that a person did. Slack, or the person, tries again until the bot acknowledges it."""

    envelopes: list[Envelope]
    at: float  # on the servers' clock
    tried: float

    @property
    def acknowledged(self) -> bool:
        return any(envelope.acked for envelope in self.envelopes)


class People:
    def __init__(self, world: World, chance: random.Random) -> None:
        self._world, self._slack, self._chance = world, world.slack, chance
        self.questions: dict[str, Message] = {}  # by token
        self.unfinished: set[str] = set()  # the questions that are owed a follow-up
        self.approvals: dict[str, Deed] = {}  # an approver's yes, by job
        self.refused: set[str] = set()  # jobs that were rejected, or that only somebody else said yes to
        self.deeds: list[Deed] = []
        self._decide_at: dict[str, float] = {}

    def ask(self, *, for_a_job: bool) -> None:
        token = self._world.token("ask")
        words = f"Please do {self._world.token('job')} ({token})." if for_a_job else f"What about {token}?"
        if not for_a_job and self._chance.random() < UNFINISHED_SHARE:
            words += f" {UNFINISHED}"
            self.unfinished.add(token)
        envelope = self._slack.mention(MEMBER, words, self._chance.choice(CHANNELS), deliver=False)
        self.questions[token] = envelope.message
        self.do(envelope)

    def decide(self, posts: Posts) -> None:
        """Each new card is approved, rejected, or approved only by people who may not."""
        for job, cards in posts.cards.items():
            if job in self.approvals or job in self.refused or self._hesitates(job):
                continue
            with self._slack.lock:
                if not cards[0].deleted and "Approve" in cards[0].buttons:
                    self._decide(job, cards[0])

    def retry(self) -> None:
        for deed in self.deeds:
            if time.monotonic() - deed.tried > RETRY_SECONDS and (self._was_told_to(deed) or not deed.acknowledged):
                self.repeat(deed)

    def _hesitates(self, job: str) -> bool:
        if job not in self._decide_at:
            seconds = 0 if kind_of(job) == "job" else self._chance.uniform(0, HESITATION_SECONDS)
            self._decide_at[job] = time.monotonic() + seconds
        return time.monotonic() < self._decide_at[job]

    def _was_told_to(self, deed: Deed) -> bool:
        """Whether the bot has answered a press with "try again". Each such answer counts once."""
        responder = self._slack.responders.get(urlsplit(deed.envelopes[0].payload.get("response_url", "")).path)
        if responder is None or "Try again" not in responder.last_text:
            return False
        responder.last_text, responder.uses = "", 0  # a new press has a new response_url
        return True

    def repeat(self, deed: Deed) -> Envelope:
        deed.tried = time.monotonic()
        deed.envelopes.append(self._slack.repeat(deed.envelopes[0]))
        return deed.envelopes[-1]

    def _decide(self, job: str, card: Message) -> None:
        fate = self._chance.choices(["approve", "both approve", "reject", "intrude"], [4, 2, 1, 3])[0]
        if fate in ("approve", "both approve"):
            self.approvals[job] = self._say(OWNER, card, yes=True)
            if fate == "both approve":
                self._say(APPROVER, card, yes=True)
        else:
            self.refused.add(job)
            who = APPROVER if fate == "reject" else self._chance.choice([MEMBER, STRANGER])
            self._say(who, card, yes=fate == "intrude")

    def _say(self, who: str, card: Message, *, yes: bool) -> Deed:
        if self._chance.random() < 0.5:
            return self.do(self._slack.click(who, card, "Approve" if yes else "Reject", deliver=False))
        return self.do(self._slack.react(who, card, "white_check_mark" if yes else "x", deliver=False))

    def do(self, envelope: Envelope) -> Deed:
        self.deeds.append(deed := Deed([envelope], self._slack.time(), time.monotonic()))
        self._slack.send(envelope)
        return deed
