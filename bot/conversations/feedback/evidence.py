"""The real items on which a rule is tried: those of the post, those that are there now, and last week's."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache

from sqlmodel import col, select

from bot.config.expressions import Expression
from bot.conversations.feedback import lines
from bot.conversations.feedback.samples import Sample, stands_in, words_of
from bot.conversations.feedback.subjects import Subject
from bot.runs.job import Job
from bot.sources import items, readers
from bot.sources.errors import SourceError
from bot.sources.page import PageSource
from bot.store.privacy import readable
from bot.store.tables import Json, Message
from bot.triggers import page_lines, rules, watches
from bot.triggers.spec import TriggerType, typed

WEEK = timedelta(days=7)
MAX_POSTS = 200


@dataclass(frozen=True)
class Week:
    source: str
    since: datetime | None  # None where there is no history, and the samples are only what the trigger posted
    samples: list[Sample]


@dataclass
class Evidence:
    """What the trigger's rules hide already is in none of its lists."""

    subject: Subject
    spec: TriggerType
    post: list[Sample] = field(default_factory=list)
    now: list[Sample] = field(default_factory=list)
    weeks: list[Week] = field(default_factory=list)
    post_is_hidden: bool = False  # rules hide all that the post told
    of_lines: bool = False  # its samples are lines of pages, and those of its post and weeks the changed ones
    by_line: "Evidence | None" = None  # for a trigger that reads a page

    def about(self, expression: Expression) -> "Evidence":
        """The samples that such a rule judges."""
        return self.by_line if self.by_line and page_lines.are_read_by(expression) else self

    @property
    def known(self) -> list[Sample]:
        return distinct([*self.post, *self.now, *(each for week in self.weeks for each in week.samples)])


def distinct(samples: Iterable[Sample]) -> list[Sample]:
    """The first of each item."""
    found: dict[tuple[str, str], Sample] = {}
    for each in samples:
        found.setdefault(each.key, each)
    return list(found.values())


def hidden_by(expression: Expression, samples: Iterable[Sample], now: datetime) -> list[Sample]:
    return [each for each in samples if rules.hides(expression, each.item, each.source, now)]


def gather(job: Job, subject: Subject, named: str | None = None) -> Evidence:
    """As far as the run's audience may know of them. It reads sources and may ask Slack. Raises ConfigError.

    A trigger with no sources of its own may read any, so there it is the one that the rule has `named`.
    """
    services, trigger = job.services, subject.trigger
    spec, shared = typed(services.catalog.spec(trigger)), watches.shared_for(job.shared, trigger)
    sources = spec.source_names or ([named] if named else [])
    is_open = [name for name in sources if readers.may_read(job.audience, shared, name)]
    job.progress.sources = sorted({*job.progress.sources, *readers.restricted(shared, is_open)})
    with services.db.read() as session:
        made = [rule.expression for rule in rules.of(session, trigger.id) if rule.maker and rules.applies(rule, spec)]
    in_force, now = [*spec.ignore, *map(Expression, filter(None, made))], job.now

    def left(samples: Iterable[Sample]) -> list[Sample]:
        return [each for each in samples if not any(hidden_by(rule, [each], now) for rule in in_force)]

    posts = _weeks_posts(job, subject)
    evidence, posted = Evidence(subject, spec), told_in(posts, spec, is_open)
    for name in sources:
        past = services.replay.news(name, shared, job.audience) if name in is_open else None
        samples = _whole(name, past.items[::-1]) if past else [each for each in posted if each.source == name]
        evidence.weeks.append(Week(name, past.since if past else None, left(samples)))
    present = [each for name in is_open for each in _whole(name, _there_now(job, subject, name))]
    evidence.now = left(present)
    told = told_in(subject.posts, spec, is_open)
    if not any(post.about for post in subject.posts):  # it is older than that column, or lists what is not news
        text = " ".join(map(words_of, subject.posts))
        told = [each for each in distinct([*present, *evidence.known]) if stands_in(items.title(each.shown), text)]
    evidence.post = left(told)
    evidence.post_is_hidden = bool(told) and not evidence.post
    if pages := [name for name in sources if isinstance(shared.sources.get(name), PageSource)]:
        latest = distinct([*evidence.now, *(each for week in evidence.weeks for each in week.samples), *evidence.post])
        here, changed = lines.changed_in(subject.posts, is_open), left(distinct(lines.changed_in(posts, is_open)))
        evidence.by_line = Evidence(
            subject,
            spec,
            post=left(here),
            now=left(lines.of_pages(each for each in latest if each.source in pages and each.source in is_open)),
            weeks=[Week(name, None, [each for each in changed if each.source == name]) for name in pages],
            of_lines=True,
        )
        evidence.post_is_hidden |= bool(here) and not evidence.by_line.post and len(told) == 1
    return evidence


def told_in(posts: Sequence[Message], spec: TriggerType, is_open: Collection[str] = ()) -> list[Sample]:
    """Only those of the sources that are open are shown whole."""
    if spec.is_alert and spec.condition and not spec.condition.per_item:  # it tells of a count, and of no item
        return []
    samples = []
    for post in posts:
        entries = [entry for entry in post.about if entry["source"] in spec.source_names]
        text = words_of(post) if any(entry["source"] not in is_open for entry in entries) else ""
        samples += [
            Sample(source, item, item)
            if source in is_open
            else Sample.as_told(source, item, text, by_template=spec.message is not None)
            for source, item in ((entry["source"], entry["item"]) for entry in entries)
        ]
    return distinct(samples)


def _weeks_posts(job: Job, subject: Subject) -> list[Message]:
    """Those that everyone here could have read, newest first."""
    trigger, sees = subject.trigger, cache(job.audience.sees)
    query = select(Message).where(
        Message.trigger == trigger.name,
        Message.created_at >= max(job.now - WEEK, trigger.created_at),
        readable(Message.private_to, job.audience.reader),
    )
    with job.services.db.read() as session:
        posts = session.exec(query.order_by(col(Message.id).desc()).limit(MAX_POSTS)).all()
    return [post for post in posts if post.about and sees(post.channel or post.to)]


def _there_now(job: Job, subject: Subject, source: str) -> list[Json]:
    """A source that is down must not keep a rule from being made. A pasted address is read only at its watch's pace."""
    if source in subject.trigger.links:
        return []
    zone = job.services.people.zone(job.audience.person)
    try:
        return job.services.sources.look(source, job.shared, audience=job.audience, zone=zone).items
    except SourceError:
        return []


def _whole(source: str, found: Iterable[Json]) -> list[Sample]:
    return [Sample(source, item, item) for item in found]
