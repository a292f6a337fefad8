"""One installation's campaign: days of faults, each followed by a calm in which the bot must catch up."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from chaos import records
from chaos.alarms import Alarms
from chaos.clocks import Calendar
from chaos.databases import DATABASES, CannotRun
from chaos.faults import BY_NAME, Dealer, Fault, Kind, Scene
from chaos.fleet import Fleet
from chaos.guards import GUARDS, Guard
from chaos.judge import Account, Judge
from chaos.moments import Moments
from chaos.people import People
from chaos.promises import Breach, Promise
from chaos.script import SEEN, kind_of
from chaos.traffic import Traffic
from chaos.waiting import wait_until
from chaos.world import CAPS, CLERKS_NEWS, GOALS, World

READY_SECONDS = 180
STALLED_SECONDS = 90  # with no progress, after which what is still owed counts as lost
STILL_SECONDS = 8  # with nothing owed at the very end, so that a late second copy is seen
DAY_SECONDS = 30  # over which a track's faults are spread
CLOSING_SECONDS = 10  # with no progress, after which one of the last days may end
SPARE_DAYS = 8  # for a kind of fault that has not struck yet
CLOSING_DAYS = 12  # at most, for what was deferred and for cards to expire
TRIES = 10  # at breaking a promise that has lost its guard


@dataclass(frozen=True)
class Plan:
    database: str
    seed: int
    runs: int = 0  # at least
    faults: int = 0
    without: str | None = None  # a guard

    @property
    def name(self) -> str:
        return f"{self.database} without {self.without}" if self.without else self.database


@dataclass
class Result:
    plan: Plan
    struck: list[Fault] = field(default_factory=list)
    catch_ups: list[float] = field(default_factory=list)  # seconds, for each day
    figures: dict[str, int] = field(default_factory=dict)
    bills: Counter[Account] = field(default_factory=Counter)
    breaches: list[Breach] = field(default_factory=list)
    seconds: float = 0.0


class Campaign:
    """It raises CannotRun soon after `cancelled` is set."""

    def __init__(self, plan: Plan, folder: Path, say: Callable[[str], None], cancelled: threading.Event) -> None:
        self._plan, self._folder, self._say, self._cancelled = plan, folder, say, cancelled
        self._result = Result(plan)

    def run(self) -> Result:
        began = time.monotonic()
        with ExitStack() as stack:
            self._set_up(stack)
            finished = False
            if self._plan.without:
                self._expose(GUARDS[self._plan.without])
            else:
                finished = self._go_through()
            self._scene.fleet.close()
            self._result.breaches = self._breaches(with_model=finished)
            self._sum_up()
        self._result.seconds = time.monotonic() - began
        return self._result

    def _go_through(self) -> bool:
        """Whether it came to the last days, which have no faults and no new work, and money for what was deferred."""
        dealer = Dealer(self._chance("faults"))
        while not self._is_enough():
            self._day(dealer.day())
            if not self._calm():
                return False
            self._scene.calendar.next_day()
        for _ in range(CLOSING_DAYS):
            if self._settle(with_model=True, patience=CLOSING_SECONDS) or not self._needs_tomorrow():
                break
            self._scene.calendar.next_day()
        self._settle(with_model=True, still=STILL_SECONDS)
        return True

    def _needs_tomorrow(self) -> bool:
        """Runs of low priority get about half the cap, and a run waits until its undecided tool card expires."""
        judge = self._look()
        spent = judge.bills()[self._scene.calendar.now().date(), "ambient"] > CAPS["ambient"] * 0.4
        undecided = [(job, card) for job, (card, *_) in judge.posts.cards.items() if "Approve" in card.buttons]
        return spent or any(card.thread_ts or kind_of(job) in CLERKS_NEWS for job, card in undecided)

    def _expose(self, guard: Guard) -> None:
        """The same work and the same judge, with one fault again and again, until the guard's promise breaks."""
        for _ in range(TRIES):
            self._day([[BY_NAME[guard.fault]]])
            if not self._calm() or any(each.promise is guard.keeps for each in self._breaches(with_model=False)):
                return

    def _chance(self, purpose: str) -> random.Random:
        """One for each thread and purpose, so that timing does not change what a seed deals."""
        return random.Random(f"{self._plan.seed} {self._plan.database} {purpose}")

    def _set_up(self, stack: ExitStack) -> None:
        folder = self._folder
        folder.mkdir()
        self._journal = stack.enter_context((folder / "faults.log").open("w", buffering=1))
        database = DATABASES[self._plan.database](folder)
        stack.callback(database.close)
        fleet = Fleet(folder, database.processes, self._plan.without)
        calendar = Calendar([member.dial for member in fleet.members])
        world = World(folder, calendar, self._chance("world"))
        stack.callback(world.close)
        stack.callback(records.keep_slack_log, world.slack, folder / "slack.log")
        stack.callback(fleet.close)
        people = People(world, self._chance("people"))
        alarms = Alarms(world, people, self._chance("alarms"))
        self._scene = Scene(world, people, alarms, fleet, database, calendar)
        self._traffic = Traffic(world, people, alarms, self._chance("traffic"))
        fleet.environ |= world.environ | {"DATABASE_URL": database.url}
        database.start()
        fleet.start()
        self._wait_for_fleet()

    def _wait_for_fleet(self) -> None:
        if not wait_until(lambda: self._scene.fleet.ready or self._cancelled.is_set(), READY_SECONDS):
            raise CannotRun(f"a process was not ready within {READY_SECONDS} s; see {self._folder}")

    def _is_enough(self) -> bool:
        result, plan = self._result, self._plan
        if len(result.struck) < plan.faults or self._look().runs < plan.runs:
            return False
        missing = set(Kind) - {fault.kind for fault in result.struck}
        if missing and len(result.catch_ups) > SPARE_DAYS:
            raise CannotRun(f"these kinds of fault never struck: {', '.join(sorted(missing))}")
        return not missing

    def _look(self) -> Judge:
        return Judge(self._scene.world, self._scene.people, self._scene.alarms)

    def _moments(self) -> Moments:
        return Moments(member.log for member in self._scene.fleet.members)

    def _step(self, *, new_work: bool) -> Judge:
        if self._cancelled.is_set():
            raise CannotRun("it was cancelled")
        return self._traffic.step(new_work=new_work)

    def _day(self, tracks: list[list[Fault]]) -> None:
        day = len(self._result.catch_ups)
        with ThreadPoolExecutor(len(tracks)) as pool:
            playing = [pool.submit(self._play, track, self._chance(f"{day} {n}")) for n, track in enumerate(tracks)]
            while not all(track.done() for track in playing):
                self._step(new_work=True)
        for track in playing:
            track.result()

    def _play(self, track: list[Fault], chance: random.Random) -> None:
        for fault in track:
            hits_processes = fault.kind in (Kind.KILL, Kind.FREEZE)
            if self._cancelled.wait(chance.uniform(0.2, 2 if hits_processes else DAY_SECONDS / len(track))):
                return
            if hits_processes:
                self._wait_for_fleet()
            self._note(f"begin: {fault.name}")
            struck = fault.strike(self._scene, chance)
            self._note(f"{'end' if struck else 'missed'}: {fault.name}")
            if struck:
                self._result.struck.append(fault)

    def _calm(self) -> bool:
        """No clock is moved to help: what needs no model must be done by itself, and every second copy deleted."""
        result = self._result
        began = time.monotonic()
        caught_up = self._settle(with_model=False)
        result.catch_ups.append(seconds := time.monotonic() - began)
        ending = f"caught up in {seconds:.0f} s" if caught_up else "did not catch up"
        self._note(ending)
        so_far = f"{self._look().runs:,} runs and {len(result.struck)} faults so far"
        self._say(f"{self._plan.name}: day {len(result.catch_ups)}, {so_far}; {ending}")
        return caught_up

    def _settle(self, *, with_model: bool, still: float = 0, patience: float = STALLED_SECONDS) -> bool:
        """Whether it came to nothing being owed. A slow machine may take its time, as long as it gets on."""
        owed: set[Breach] = set()
        changed_at = time.monotonic()
        while time.monotonic() - changed_at < patience:
            judge = self._step(new_work=False)
            if self._plan.without and GUARDS[self._plan.without].keeps in {each.promise for each in judge.misdeeds()}:
                return False  # what is done cannot be undone, so there is nothing to wait for
            before, owed = owed, {*judge.lost(with_model=with_model), *judge.doubled()}
            if owed != before:
                changed_at = time.monotonic()
            if not owed and time.monotonic() - changed_at >= still:
                return True
        return False

    def _breaches(self, *, with_model: bool) -> list[Breach]:
        judge, members = self._look(), self._scene.fleet.members
        return [
            *judge.lost(with_model=with_model),
            *judge.doubled(),
            *judge.misdeeds(),
            *self._moments().too_late(),
            *judge.overspent(records.ledger(self._scene.database.url)),
            *(Breach(Promise.STAYS_UP, f"{each.name} ended with {code}") for each in members for code in each.deaths),
        ]

    def _sum_up(self) -> None:
        result, scene, judge = self._result, self._scene, self._look()
        records.keep_tables(scene.database.url, self._folder / "tables.log")
        result.bills = judge.bills()
        results = [each for thread in judge.posts.results.values() for each in thread]
        cards = {job: card for job, (card, *_) in judge.posts.cards.items()}
        by_chat = {job for job, card in cards.items() if kind_of(job) == "job" and card.thread_ts}
        by_agents = {job for job in cards if kind_of(job) != "job"}
        uses = [fate for fates in judge.posts.auto_pilot.values() for fate in fates]
        plain = [token for token in judge.acted_on if any(SEEN not in each.visible for each in judge.posts.news[token])]
        done = {request.query["job"] for request in judge.actions} | judge.auto_pilot.keys()
        result.figures = {
            "runs that posted": judge.runs,
            "one-offs that failed, and said so": len(judge.failures_told),
            "unfinished questions": len(scene.people.unfinished),
            "follow-ups posted": len(judge.posts.follow_ups),
            "second copies deleted": sum(message.deleted for message in scene.world.slack.workspace.history),
            "cards approved": len(scene.people.approvals),
            "  of them, for a tool in a chat": len(by_chat & scene.people.approvals.keys()),
            "  for a tool of a trigger or a goal": len(by_agents & scene.people.approvals.keys()),
            "cards rejected, or with an outsider's ✅": len(scene.people.refused),
            "  of them, for a tool": len((by_chat | by_agents) & scene.people.refused),
            "actions done": len(judge.actions),
            "actions reported as outcome unknown": results.count("Outcome unknown"),
            "uses of Auto Pilot": judge.auto_pilot.total(),
            "uses reported as outcome unknown": uses.count("outcome unknown"),
            "news that an agent acted on": len(judge.acted_on),
            "  of it, posted plain": len(plain),
            "goals' rounds finished": len(judge.posts.reviews),
            "goals' steps that acted": sum(kind_of(token) in GOALS for token in done),
            "alerts": len(judge.posts.alerts),
            "  of them, acknowledged": len(self._moments().stored),
            "escalations": len({post for copies in judge.posts.escalations.values() for post in copies}),
            "  called off at the moment of sending": records.escalations_withdrawn(scene.database.url),
            "answers announced as late": len(judge.posts.delays),
            "model requests billed": len(scene.world.model.billed),
            "micro-dollars billed": scene.world.model.bill,
            "micro-dollars in the ledger": sum(records.ledger(scene.database.url).values()),
        }

    def _note(self, words: str) -> None:
        self._journal.write(f"{self._scene.calendar.now():%d %H:%M:%S} (machine: {time.strftime('%X')}) {words}\n")
