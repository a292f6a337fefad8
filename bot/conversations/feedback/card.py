"""What the card of a rule says."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.actions.showing import visible
from bot.config.expression_words import in_words
from bot.config.expressions import Expression
from bot.config.triggers import TriggerSpec
from bot.conversations.feedback import trial
from bot.conversations.feedback.evidence import Evidence, Week, hidden_by
from bot.conversations.feedback.proposal import Card, Proposal
from bot.conversations.feedback.samples import Sample
from bot.conversations.scheduling import local_time
from bot.delivery.text import aside, literal, unlinked
from bot.sources import items
from bot.store.tables import Trigger
from bot.triggers import plain, rules
from bot.units import counted

MAX_TITLES = 5
NO_HISTORY = "It has no sources of its own, so I cannot say what the rule would have hidden last week."
NAME_ALL_NEWS = ("cron", "status_change", "calendar", "threshold")  # whatever their model says
STILL_NAMED = "News that the model leaves out is still named briefly in the post. Only a rule on its fields hides it."
UNDO = "Not what you meant? Reject it, and say here what you want less of. /ambient rules removes a rule later"


def for_rule(expression: Expression, evidence: Evidence, now: datetime, zone: ZoneInfo) -> Card:
    evidence = evidence.about(expression)
    trigger, alerts = evidence.subject.trigger, rules.is_alerting(evidence.spec)
    name, noun = literal(trigger.name), "line" if evidence.of_lines else "item"
    which = f"{noun} of {literal(expression.item_source)}" if expression.item_source else noun
    what = f"From now on, **{name}** would skip every {which} where {unlinked(visible(in_words(expression)))}."
    weeks = [week for week in evidence.weeks if expression.item_source in (None, week.source)]
    pasts = [
        _past_lines(expression, week, now) if evidence.of_lines else _past(expression, week, now, zone)
        for week in weeks
    ] or [(NO_HISTORY, [])]
    known = trial.concerned(expression, evidence.known)
    warnings = [f"⚠️ **This silences alerts.** {name} would raise none for these items." if alerts else ""]
    if known and len(hidden_by(expression, known, now)) == len(known):
        whose = f"{name} may never speak of {literal(', '.join(week.source for week in weeks))} again"
        warnings.append(f"⚠️ **It hides everything** that I could try it on ({counted(len(known), noun)}): {whose}.")
    parts = [
        f"{what} It would not post them, nor show them to a model.",
        *warnings,
        *(f"{literal(words)}\n{_titles(hidden)}".strip() for words, hidden in pasts),
        literal(_present(expression, evidence, now)),
        aside(UNDO),
    ]
    return Card(
        proposal=Proposal(trigger_id=trigger.id, when=expression.text, hides_alerts=alerts),
        title=f"{'Silence these alerts of' if alerts else 'Hide these from'} {trigger.name}",
        intro="\n\n".join(filter(None, parts)),
        shown=visible(expression.text),
        gist=" ".join(words for words, _ in pasts),
    )


def for_instruction(instruction: str, trigger: Trigger, spec: TriggerSpec) -> Card:
    name, alerts = literal(trigger.name), rules.is_alerting(spec)
    gist = "The model still reads every item, so this saves no money, and I cannot say what it would have hidden."
    parts = [
        f"From now on, the model of **{name}** would be told this at every run.",
        f"⚠️ **This may silence alerts** of {name}." if alerts else "",
        gist,
        STILL_NAMED if spec.type in NAME_ALL_NEWS else "",
        aside(UNDO),
    ]
    return Card(
        proposal=Proposal(trigger_id=trigger.id, instruction=instruction, hides_alerts=alerts),
        title=f"A standing instruction for {'the alerts of ' if alerts else ''}{trigger.name}",
        intro="\n\n".join(filter(None, parts)),
        shown=visible(instruction),
        gist=f"{gist} {STILL_NAMED}" if spec.type in NAME_ALL_NEWS else gist,
    )


def _past(expression: Expression, week: Week, now: datetime, zone: ZoneInfo) -> tuple[str, list[Sample]]:
    hidden = hidden_by(expression, week.samples, now)
    share = f"it would have hidden {len(hidden):,} of {counted(len(week.samples), 'item')}"
    if week.since is None:
        lacking = f"There is no history of {week.source} that I can use here"
        if not week.samples:
            return f"{lacking}, so I cannot say what it would have hidden last week.", []
        return f"{lacking}. Going by the posts of the last 7 days, {share}.", hidden
    since = f"Since {local_time(week.since, zone)}"
    if not week.samples:
        return f"{since}, {week.source} has had no news for it to hide.", []
    return f"{since}, {share} that {'was' if len(week.samples) == 1 else 'were'} news in {week.source}.", hidden


def _past_lines(expression: Expression, week: Week, now: datetime) -> tuple[str, list[Sample]]:
    hidden = hidden_by(expression, week.samples, now)
    if not week.samples:
        return f"In the last 7 days it has posted no changed line of {week.source}.", []
    changed = f"{counted(len(week.samples), 'changed line')} of {week.source}"
    return f"Going by the posts of the last 7 days, it would have hidden {len(hidden):,} of {changed}.", hidden


def _titles(hidden: Sequence[Sample]) -> str:
    titles = [title for each in hidden if (title := items.title(each.shown))][:MAX_TITLES]
    more = [f"and {len(hidden) - len(titles):,} more"] if titles and len(hidden) > len(titles) else []
    return "\n".join(f"- {unlinked(visible(plain.show(line)))}" for line in [*titles, *more])


def _present(expression: Expression, evidence: Evidence, now: datetime) -> str:
    known = trial.concerned(expression, evidence.known)
    if not known:
        return "I had no items to try it on."
    places = {"in this post": evidence.post, "in the source now": trial.concerned(expression, evidence.now)}
    shares = [
        f"{len(hidden_by(expression, samples, now)):,} of {len(samples):,} {where}"
        for where, samples in places.items()
        if samples
    ]
    unjudged = trial.unjudged(expression, known, now)
    sentences = [
        f"It matches {', and '.join(shares)}." if shares else "",
        f"It cannot be judged for {counted(unjudged, 'item')}, and hides no such item." if unjudged else "",
    ]
    return " ".join(filter(None, sentences))
