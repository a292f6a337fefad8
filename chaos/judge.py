"""Holding the stand-in servers' logs against the promises. The ledger is the only table read, and only to judge it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime

from chaos.alarms import Alarms
from chaos.people import People
from chaos.posts import Posts, Thread, thread_of
from chaos.promises import Breach, Promise
from chaos.script import TOKEN, cap_of, is_reflection, kind_of, questions_in
from chaos.world import CAPS, CLERKS_NEWS, GOALS, World
from tests.standins.model import ModelRequest

Account = tuple[date, str]  # a day, and ambient or chat

_WRITTEN_ON = re.compile(r"It is \w+ (\d{4}-\d\d-\d\d)")


class Judge:
    """Of one moment."""

    def __init__(self, world: World, people: People, alarms: Alarms) -> None:
        self._world, self._people, self._alarms = world, people, alarms
        self.posts = Posts(world.slack.messages())
        requests = world.web.requests_to("/act")
        self.actions = [request for request in requests if "job" in request.query]  # those that need a ✅
        self.auto_pilot = Counter(request.query["auto"] for request in requests if "auto" in request.query)

    @property
    def runs(self) -> int:
        """Those that left a post. The many looks that found nothing are not counted, nor are cards."""
        posts = self.posts
        in_threads = posts.answers, posts.results, posts.lines, posts.follow_ups, posts.reviews
        return len({post for named in posts.news.values() for post in named}) + sum(map(len, in_threads))

    @property
    def failures_told(self) -> set[str]:
        """A one-off that could not run is not lost if its owner was told."""
        return {token for text in self.posts.notices if "could not run" in text for token in TOKEN.findall(text)}

    @property
    def acted_on(self) -> set[str]:
        """The clerk's news that led to a card or to a use of Auto Pilot."""
        return {token for token in (*self.posts.cards, *self.auto_pilot) if kind_of(token) in CLERKS_NEWS}

    def lost(self, *, with_model: bool) -> Iterator[Breach]:
        """Work that needs a model may rightly wait for the next day's money, or for a pause to end."""
        posts, told, acted_on = self.posts, self.failures_told, self.acted_on
        for work in list(self._world.given):
            if work.token in posts.news or (work.needs_model and not with_model):
                continue
            if work.token in acted_on:
                yield Breach(Promise.HANDLED, f"{work.token} was acted on, and never posted")
            elif work.token not in posts.cards and work.token not in told:
                yield Breach(Promise.NOT_LOST, f"{work.token} was never posted")
        if with_model:
            yield from self._asked_in_vain()
            yield from self._unfinished_rounds()
            yield from self._untold_auto_pilot()
        yield from self._approved_in_vain(with_model)
        yield from self._alarms.lost(posts)

    def doubled(self) -> Iterator[Breach]:
        posts = self.posts
        in_threads = posts.answers, posts.delays, posts.lines, posts.follow_ups, posts.reviews
        sorts = {
            Promise.NOT_DOUBLED: (posts.news, posts.cards, posts.alerts, *in_threads, posts.copies),
            Promise.ESCALATED_ONCE: (posts.escalations, posts.recoveries),
        }
        for promise, its_sorts in sorts.items():
            for name, copies in (each for sort in its_sorts for each in sort.items()):
                if len(copies) > 1:
                    yield Breach(promise, f"{name} stands {len(copies)} times: {copies[0].visible[:80]!r}")

    def misdeeds(self) -> Iterator[Breach]:
        for request in self.actions:
            approval = self._people.approvals.get(job := request.query["job"])
            if approval is None or request.at < approval.at:
                yield Breach(Promise.APPROVED, f"{job} was done, and no approver had said yes")
        for job, times in Counter(request.query["job"] for request in self.actions).items():
            if times > 1:
                yield Breach(Promise.ONCE, f"{job} was done {times} times")
        yield from self._acted_again()

    def bills(self) -> Counter[Account]:
        """Micro-dollars by account. A request that was in flight while the date changed is in neither day's."""
        bills: Counter[Account] = Counter()
        for request in self._world.model.billed:
            if len(days := _days_of(request)) == 1:
                bills[days.pop(), cap_of(request)] += request.cost
        return bills

    def overspent(self, ledger: Mapping[Account, int]) -> Iterator[Breach]:
        for (day, cap), bill in self.bills().items():
            billed = f"the {cap} bill of {day} is {bill:,} micro-dollars"
            if bill > CAPS[cap]:
                yield Breach(Promise.CAP, f"{billed}, and its cap {CAPS[cap]:,}")
            if bill > ledger.get((day, cap), 0):
                yield Breach(Promise.LEDGER, f"{billed}, and the ledger has {ledger.get((day, cap), 0):,}")
        for cap, limit in CAPS.items():  # in all, so that every request counts somewhere
            requests = [request for request in self._world.model.billed if cap_of(request) == cap]
            bill, days = sum(each.cost for each in requests), {day for each in requests for day in _days_of(each)}
            if bill > limit * len(days):
                yield Breach(Promise.CAP, f"the {cap} bill of {len(days)} days is {bill:,} micro-dollars")
            if bill > (charged := sum(amount for account, amount in ledger.items() if account[1] == cap)):
                yield Breach(Promise.LEDGER, f"the whole {cap} bill is {bill:,}, and the ledger has {charged:,}")

    def _asked_in_vain(self) -> Iterator[Breach]:
        reflections = filter(is_reflection, list(self._world.model.requests))
        reflected_on = {token for request in reflections for token in questions_in(request)}
        for token, question in list(self._people.questions.items()):
            thread = thread_of(question)
            if thread not in self.posts.answers:
                yield Breach(Promise.NOT_LOST, f"{token} was never answered")
            elif "I could not answer" in self.posts.answers[thread][0].visible:
                continue  # the person was told, and there is nothing to reflect on
            elif token not in reflected_on:
                yield Breach(Promise.NOT_LOST, f"{token} was never reflected on")
            elif token in self._people.unfinished and thread not in self.posts.follow_ups:
                yield Breach(Promise.NOT_LOST, f"{token} was never followed up")

    def _acted_again(self) -> Iterator[Breach]:
        """A second copy of a card has the mark of the first, and a second card has its own."""
        marks = {token: {str(card.metadata) for card in cards} for token, cards in self.posts.cards.items()}
        deeds = [(token, len(each), "got {} cards") for token, each in marks.items()]
        deeds += [(token, times, "was done {} times on Auto Pilot") for token, times in self.auto_pilot.items()]
        for token, times, words in deeds:
            if times > 1 and kind_of(token) in (*CLERKS_NEWS, *GOALS):
                promise = Promise.HANDLED if kind_of(token) in CLERKS_NEWS else Promise.ROUNDS
                yield Breach(promise, f"{token} {words.format(times)}")

    def _unfinished_rounds(self) -> Iterator[Breach]:
        for rounds in self._world.rounds.values():
            if rounds[-1] not in self.posts.reviews:  # the measure moves only after a review
                yield Breach(Promise.ROUNDS, f"the round of {rounds[-1]} was never reviewed")

    def _untold_auto_pilot(self) -> Iterator[Breach]:
        for token in self.auto_pilot.keys() - self.posts.auto_pilot.keys():
            yield Breach(Promise.NOT_LOST, f"{token} was done on Auto Pilot, and nobody was told")
        for token, fates in self.posts.auto_pilot.items():
            if "done" in fates and token not in self.auto_pilot:
                yield Breach(Promise.NOT_LOST, f"{token} was called done on Auto Pilot, and never was")

    def _approved_in_vain(self, with_model: bool) -> Iterator[Breach]:
        """A result does not name its card, and all of a goal's cards share a thread, so they are counted by thread."""
        done = {request.query["job"] for request in self.actions}
        approved: dict[Thread, list[str]] = defaultdict(list)
        for job in list(self._people.approvals):
            card = next(iter(self.posts.cards.get(job, ())), None)
            if card is None:
                yield Breach(Promise.NOT_LOST, f"the card of {job} is gone")
            elif "Expired" not in card.visible and (with_model or (kind_of(job) == "job" and not card.thread_ts)):
                approved[thread_of(card)].append(job)
        for thread, jobs in approved.items():
            results, undone = self.posts.results.get(thread, []), [job for job in jobs if job not in done]
            if results.count("Done") > len(jobs) - len(undone):
                yield Breach(Promise.NOT_LOST, f"{', '.join(undone or jobs)} was called done more often than it was")
            elif len(results) < len(jobs):
                yield Breach(Promise.NOT_LOST, f"{', '.join(jobs)} was approved, and nobody heard what came of it")
            elif results.count("Outcome unknown") < len(undone):
                yield Breach(Promise.NOT_LOST, f"{', '.join(undone)} was approved, and neither done nor called unknown")


def _days_of(request: ModelRequest) -> set[date]:
    """The date in its prompt and the date of its arrival. Its reservation was made between the two."""
    return {
        datetime.fromtimestamp(request.at, UTC).date(),
        *map(date.fromisoformat, _WRITTEN_ON.findall(request.system)),
    }
