"""Playing a user's scenario, and holding what happened against what it expects."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from difflib import SequenceMatcher
from functools import partial
from itertools import zip_longest
from pathlib import Path
from zoneinfo import ZoneInfo

from sqlmodel import col, select

from bot.config.fields import KeyPath
from bot.money import dollars, micros
from bot.operations.views import View
from bot.people.channels import is_channel
from bot.people.directory import INBOX
from bot.simulation.player import folded
from bot.simulation.scenario import Expected, ExpectedLooseEnd, ExpectedPost, Script, moment_of, read_script
from bot.simulation.setting import setting_for
from bot.simulation.simulate import SimulatedPost, SimulatedRun, report
from bot.simulation.stage import Stage, staged
from bot.store.tables import LooseEnd, Trigger
from bot.triggers import copies
from bot.units import did_you_mean, in_utc

MAX_REASONS = 6
MAX_SHOWN_CHARS = 200
KINDS = ("post", "card", "reply", "notice", "escalation", "loose-ends", "listening")  # the common ones


class Mismatch(View):
    what: str
    expected: str
    actual: str
    reasons: list[str]  # what the engine recorded of the runs that bear on it


class Verdict(View):
    file: str
    name: str
    passed: bool
    mismatches: list[Mismatch]


def judge(path: Path) -> Verdict:
    """It reads neither the environment nor .env, so that it gives the same result anywhere. Raises Refused."""
    script = read_script(path)
    scenario = script.scenario
    if scenario.start is None or scenario.expect is None:
        raise script.error(f"a test needs '{'start' if scenario.start is None else 'expect'}'")
    setting = setting_for(script, None, {"AMBIENT_TIMEZONE": "UTC"})
    zone = setting.settings.timezone or ZoneInfo("UTC")
    start = in_utc(scenario.start, zone)
    with staged(setting.loaded, setting.settings, start) as stage:
        stage.introduce(script)
        stage.publish(first_start=False)
        _check_fits(script, scenario.expect, stage)
        stage.play(script, start + scenario.for_)
        comparison = _Comparison(stage)
        mismatches = comparison.against(scenario.expect, stage.actions.done, stage.model.calls)
    return Verdict(file=str(path), name=scenario.name or path.stem, passed=not mismatches, mismatches=mismatches)


def _check_fits(script: Script, expected: Expected, stage: Stage) -> None:
    """Each of these mistakes would let a test pass for the wrong reason."""
    for index, moment in enumerate(script.timeline(stage.start, stage.zone)):
        if moment >= stage.start + script.scenario.for_:
            raise script.error("it comes after the end; make 'for' longer", "events", index, "at")
    triggers = [*(entry.name for entry in stage.loaded.triggers), *_entries(stage)]
    named: list[tuple[str, KeyPath]] = [
        (name, ("outcomes", name)) for name, ends in expected.outcomes.items() if not ends
    ]
    places: list[tuple[str, KeyPath]] = [(to, ("postsTo", to)) for to in expected.posts_to]
    for index, post in enumerate(expected.absent):
        named += [(post.trigger, ("absent", index, "trigger"))] if post.trigger else []
        places += [(post.to, ("absent", index, "to"))] if post.to else []
    for to, keys in places:
        if not (is_channel(to) or to in (INBOX, *stage.loaded.shared.channels)):
            stage.person(script, to, "expect", *keys)
    for index, end in enumerate(expected.loose_ends or ()):
        if end.closed_by:
            stage.person(script, end.closed_by, "expect", "looseEnds", index, "closedBy")
    for index, post in enumerate(expected.absent):
        if post.kind and (hint := did_you_mean(post.kind, KINDS)) and post.kind not in KINDS:
            raise script.error(f"there is no kind '{post.kind}'{hint}", "expect", "absent", index, "kind")
    for name, keys in named:
        if name not in triggers:
            raise script.error(f"there is no trigger '{name}'{did_you_mean(name, triggers)}", "expect", *keys)


def _entries(stage: Stage) -> dict[str, str]:
    """The name of each trigger, with that of its entry; they differ for a copy that `forEach` made."""
    with stage.db.read() as session:
        return {trigger.name: copies.entry_name(trigger) for trigger in session.exec(select(Trigger))}


def _whispers(stage: Stage) -> list[SimulatedPost]:
    same = {"trigger": None, "kind": "whisper", "in_thread": False, "outside_waking_hours": False}
    return [
        SimulatedPost(at=each.at, to=stage.cast.key_of(each.person), text=each.text, **same)
        for each in stage.workspace.whispers
    ]


class _Comparison:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._simulation, self._zone = stage, report(stage, {}), stage.zone
        self._entries = _entries(stage)

    def against(self, expected: Expected, actions: list[str], model_calls: int) -> list[Mismatch]:
        simulation, whispers = self._simulation, _whispers(self._stage)
        found = [self._mismatch("an event", "it happens", mishap) for mishap in simulation.mishaps]
        if expected.posts is not None:
            found += self._posts("post", expected.posts, simulation.posts)
        for to, posts in expected.posts_to.items():
            there = [post for post in simulation.posts if self._place(post.to) == self._place(to)]
            found += self._posts(f"{to} post", posts, there)
        if expected.whispers is not None:
            found += self._posts("whisper", expected.whispers, whispers)
        for index, unwanted in enumerate(expected.absent):
            for post in filter(partial(self._matches, unwanted), [*simulation.posts, *whispers]):
                none = f"nothing like {self._describe(unwanted)}"
                found.append(self._mismatch(f"absent {index + 1}", none, self._show(post), post.trigger, post.at))
        if expected.loose_ends is not None:
            found += self._loose_ends(expected.loose_ends)
        for name, outcomes in expected.outcomes.items():
            actual = [run.outcome for run in simulation.runs if self._is_from(name, run.trigger)]
            if (wanted := _squeezed([str(each) for each in outcomes])) != _squeezed(actual):
                found.append(self._mismatch(f"outcomes of {name}", _listed(wanted), _listed(_squeezed(actual)), name))
        if expected.actions is not None and expected.actions != actions:
            found.append(self._mismatch("actions", _listed(expected.actions), _listed(actions)))
        if expected.model_calls not in (None, model_calls):
            found.append(self._mismatch("model calls", str(expected.model_calls), str(model_calls)))
        if expected.max_cost_usd is not None and simulation.cost > micros(expected.max_cost_usd):
            most = f"at most {dollars(micros(expected.max_cost_usd))}"
            found.append(self._mismatch("cost", most, dollars(simulation.cost)))
        return found

    def _loose_ends(self, expected: list[ExpectedLooseEnd]) -> list[Mismatch]:
        with self._stage.db.read() as session:
            ends = session.exec(select(LooseEnd).order_by(col(LooseEnd.opened_at), col(LooseEnd.id))).all()
        return [
            self._mismatch(f"loose end {number}", _wanted(wanted), self._show_end(end), end.trigger if end else None)
            for number, (wanted, end) in enumerate(zip_longest(expected, ends), 1)
            if not (wanted and end and self._is_like(wanted, end))
        ]

    def _is_like(self, expected: ExpectedLooseEnd, end: LooseEnd) -> bool:
        cast = self._stage.cast
        return (
            expected.kind in (None, end.kind)
            and expected.status in (None, end.status)
            and all(folded(part) in folded(end.title) for part in expected.contains)
            and (expected.closed_by is None or end.closed_by in cast.ids_of(cast.named(expected.closed_by)))
        )

    def _show_end(self, end: LooseEnd | None) -> str:
        if end is None:
            return "none"
        by = f", closed by {self._stage.cast.key_of(end.closed_by)}" if end.closed_by else ""
        return f"{end.kind}, {end.status}{by}: {end.title[:MAX_SHOWN_CHARS]}"

    def _posts(self, noun: str, expected: list[ExpectedPost], actual: list[SimulatedPost]) -> list[Mismatch]:
        """Aligned first, so that one missing post is one mismatch and does not shift all that follow."""
        if len(expected) == len(actual) and all(map(self._matches, expected, actual)):
            return []
        unused, labels = list(range(len(actual))), []
        for each in expected:
            labels.append(next((index for index in unused if self._matches(each, actual[index])), -1))
            unused = [index for index in unused if index != labels[-1]]
        found = []
        for tag, low, high, first, last in SequenceMatcher(None, labels, range(len(actual)), False).get_opcodes():
            if tag != "equal":
                pairs = zip_longest(range(low, high), actual[first:last])
                found += [self._post(noun, at, None if at is None else expected[at], post) for at, post in pairs]
        return found

    def _post(
        self, noun: str, index: int | None, expected: ExpectedPost | None, post: SimulatedPost | None
    ) -> Mismatch:
        trigger = (expected and expected.trigger) or (post and post.trigger) or None
        near = post.at if post else None
        if expected and expected.at is not None:
            near = moment_of(expected.at, self._simulation.start, self._simulation.start, self._zone)
        what = f"a {noun} too many" if index is None else f"{noun} {index + 1}"
        wanted = self._describe(expected) if expected else f"no {noun}"
        return self._mismatch(what, wanted, self._show(post) if post else f"no {noun}", trigger, near)

    def _matches(self, expected: ExpectedPost, post: SimulatedPost) -> bool:
        text = folded(post.text)
        return (
            self._is_at(expected.at, post.at)
            and self._is_from(expected.trigger, post.trigger)
            and (expected.to is None or self._place(expected.to) == self._place(post.to))
            and expected.in_thread in (None, post.in_thread)
            and expected.card in (None, post.kind == "card")
            and expected.kind in (None, post.kind)
            and expected.edited in (None, post.edited)
            and folded(expected.footer or "") in folded(post.footer)
            and _has_buttons(expected.buttons, post.buttons)
            and all(folded(part) in text for part in expected.contains)
            and not any(folded(part) in text for part in expected.lacks)
        )

    def _is_from(self, name: str | None, trigger: str | None) -> bool:
        return name in (None, trigger, self._entries.get(trigger or ""))

    def _place(self, name: str) -> str:
        """One name for a channel or a DM, whichever of its names this is."""
        if name not in self._stage.loaded.shared.channels:
            with suppress(ValueError):
                name = self._stage.cast.named(name)
        return self._stage.workspace.place_of(name)

    def _is_at(self, when: timedelta | datetime | time | None, at: datetime) -> bool:
        """To the minute; a time of day fits any day."""
        if when is None:
            return True
        if isinstance(when, time):
            return f"{at.astimezone(self._zone):%H:%M}" == f"{when:%H:%M}"
        start = self._simulation.start
        return timedelta(0) <= at - moment_of(when, start, start, self._zone) < timedelta(minutes=1)

    def _describe(self, expected: ExpectedPost) -> str:
        at, start = expected.at, self._simulation.start
        when = at and (f"{at:%H:%M}" if isinstance(at, time) else self._time(moment_of(at, start, start, self._zone)))
        parts = [
            {True: "a card", False: "no card", None: "a post"}[expected.card],
            when and f"at {when}",
            expected.trigger and f"from {expected.trigger}",
            expected.to and f"to {expected.to}",
            {True: "in a thread", False: "not in a thread", None: ""}[expected.in_thread],
            *(f"with {part!r}" for part in expected.contains),
            *(f"without {part!r}" for part in expected.lacks),
            expected.kind and f"of the kind {expected.kind}",
            {True: "edited", False: "not edited", None: ""}[expected.edited],
            expected.footer and f"with {expected.footer!r} in its footer",
            expected.buttons is not None and f"with buttons: {_listed(expected.buttons)}",
        ]
        return " ".join(str(part) for part in parts if part)

    def _show(self, post: SimulatedPost) -> str:
        text = " ".join(post.text.split())
        text = text if len(text) <= MAX_SHOWN_CHARS else f"{text[:MAX_SHOWN_CHARS]}…"
        origin = f" from {post.trigger}" if post.trigger else ""
        thread = " in a thread" if post.in_thread else ""
        more = ["edited" if post.edited else "", post.footer, *post.buttons]
        under = f" [{' | '.join(filter(None, more))}]" if any(more) else ""
        return f"a {post.kind} at {self._time(post.at)}{origin} to {post.to}{thread}: {text}{under}"

    def _mismatch(
        self, what: str, expected: str, actual: str, trigger: str | None = None, near: datetime | None = None
    ) -> Mismatch:
        runs = [run for run in self._simulation.runs if self._is_from(trigger, run.trigger)]
        if near:
            runs.sort(key=lambda run: max(run.scheduled_for - near, near - run.last_for, timedelta(0)))
        else:
            runs.sort(key=lambda run: run.outcome == "quiet" and not run.cost)
        shown = sorted(runs[:MAX_REASONS], key=lambda run: run.scheduled_for)
        reasons = [self._reason(run) for run in shown] or [f"{trigger or 'nothing'} never came due"]
        return Mismatch(what=what, expected=expected, actual=actual, reasons=reasons)

    def _reason(self, run: SimulatedRun) -> str:
        times = f" (×{run.count:,}, until {self._time(run.last_for)})" if run.count > 1 else ""
        return f"{self._time(run.scheduled_for)} {run.trigger or run.kind} {run.outcome}: {run.reason}{times}"

    def _time(self, time: datetime) -> str:
        return f"{time.astimezone(self._zone):%a %H:%M}"


def _has_buttons(wanted: list[str] | None, labels: tuple[str, ...]) -> bool:
    if wanted == []:
        return not labels
    return all(any(folded(each) in folded(label) for label in labels) for each in wanted or ())


def _wanted(end: ExpectedLooseEnd | None) -> str:
    if end is None:
        return "none"
    parts = [end.kind, end.status, end.closed_by and f"closed by {end.closed_by}", *map(repr, end.contains)]
    return ", ".join(filter(None, parts)) or "a loose end"


def _squeezed(outcomes: list[str]) -> list[str]:
    """Quiet runs in a row count as one."""
    return [each for at, each in enumerate(outcomes) if each != "quiet" or outcomes[max(at - 1, 0) : at] != ["quiet"]]


def _listed(names: list[str]) -> str:
    return ", ".join(names) or "none"
