"""Trying `listen` triggers on a Slack export: what their free rules select, and what judging that would cost."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlmodel import Session, col, func, select

from bot.config.loaded import Entry
from bot.config.secrets import scrub
from bot.delivery.slack_text import text_of
from bot.operations.views import Time, View
from bot.people.channels import Channel, one_spelling
from bot.people.names import Names
from bot.simulation.export_files import ExportError, opened
from bot.simulation.happenings import Edited, Happening, Written, in_order
from bot.simulation.leaps import play_in_leaps
from bot.simulation.setting import Setting
from bot.simulation.simulate import Simulation, report
from bot.simulation.slack_export import SlackExport
from bot.simulation.stage import Stage, staged
from bot.sources.loose_ends import url_of
from bot.store.tables import Fate, LooseEnd, Sifting
from bot.triggers.listen import ListenSpec
from bot.units import counted, did_you_mean

MAX_NAMED = 8  # channels in one message
NOTE = (
    "The model's verdicts are not simulated: all that the rules select is shown as if it were found open, "
    "so a real trigger would say less."
)
RULES_ALONE = "With budgetUsd: 0 the rules work alone, and no model is asked. The model's verdicts are not simulated."


class Selected(View):
    trigger: str | None
    kind: str
    channel: str
    written_at: Time
    selected_at: Time | None
    writer: str
    text: str  # plain, as it stood then
    url: str | None


class Settled(View):
    kind: str
    rule: str
    count: int


class Trial(Simulation):
    channels: list[str]
    messages_played: int
    selected: list[Selected]
    settled: list[Settled]
    note: str


def try_on_export(setting: Setting, file: Path, path: Path) -> Trial:
    """`file` is where the `setting` came from. Raises Refused."""
    listening = _listening(setting, file)
    with opened(path) as files:
        export = SlackExport(files)
        found = {place: export.channel(place) for entry in listening for place in _named_by(entry)}
        channels = list(dict.fromkeys(filter(None, found.values())))
        if not channels:
            raise ExportError(f"{path}: {_lacks(export, [*found])}")
        people, happenings = export.people(), [each for channel in channels for each in export.happenings(channel)]
    if not happenings:
        raise ExportError(f"{path}: it has no messages in {_some([each.label for each in channels])}")
    start = min(each.at for each in happenings).replace(minute=0, second=0, microsecond=0)
    settings = setting.settings.model_copy(update={"disabled": False})
    with staged(replace(setting.loaded, triggers=listening), settings, start) as stage:
        for place, channel in found.items():
            known = replace(channel, name=_name(place, channel), joined=True) if channel else Channel(place, place[1:])
            stage.cast.channels.describe(known, place)
        _name_writers(stage, happenings)
        for each in people:
            stage.cast.describe(each.id, name=each.called, zone=each.tz, bot=each.is_bot, email=each.profile.email)
        if lacking := [place for place, channel in found.items() if not channel]:
            stage.mishaps.append(f"{path}: {_lacks(export, lacking)} The other channels were played.")
        written_in = {each.channel for each in happenings}
        if silent := [each.label for each in channels if each.id not in written_in]:
            stage.mishaps.append(f"{path}: it has no messages in {_some(silent)}.")
        if not people:
            stage.mishaps.append(f"{path}: it lists nobody in users.json, so everybody has your time zone.")
        stage.mishaps += _shared(listening, found)
        stage.publish(first_start=False)
        play_in_leaps(stage, happenings)
        return _trial(stage, channels, happenings, needs_model=any(each.spec.needs_model for each in listening))


def _listening(setting: Setting, file: Path) -> list[Entry]:
    entries = [each for each in setting.loaded.triggers if isinstance(each.spec, ListenSpec)]
    if not entries:
        example = '- {name: unanswered, type: listen, channels: ["#support"], after: 4h}'
        raise ExportError(f"{file} has no listen trigger to play the export through. Add one to triggers:\n  {example}")
    if not any(each.spec.enabled for each in entries):
        raise ExportError(
            f"{file}, line {entries[0].line}: {entries[0].name} says enabled: false. Remove that to try it."
        )
    return [each for each in entries if each.spec.enabled]


def _named_by(entry: Entry) -> list[str]:
    assert isinstance(entry.spec, ListenSpec)
    return [one_spelling(each) for each in entry.spec.channels]


def _name(place: str, channel: Channel) -> str | None:
    """As the entry spells it, which may differ from the export in case or accents."""
    return place[1:] if place.startswith("#") else channel.name


def _lacks(export: SlackExport, places: Sequence[str]) -> str:
    there = sorted(each.label for each in export.channels)
    hint = did_you_mean(places[0], there) or f"; it has {_some(there) or 'none'}."
    private = "" if any(each.private for each in export.channels) else " It holds no private channels."
    advice = 'Under the trigger\'s channels, write names from the export, as "#name" in quotes.'
    return f"it has no channel {_some(places)}{hint}{private} {advice}"


def _shared(listening: Sequence[Entry], found: dict[str, Channel | None]) -> list[str]:
    return [
        f"{entry.name} leaves out {place}, which is shared with another organisation. sharedChannels: true hears it."
        for entry in listening
        if isinstance(entry.spec, ListenSpec) and not entry.spec.shared_channels
        for place in _named_by(entry)
        if (channel := found[place]) and channel.external
    ]


def _delays(stage: Stage, played: Simulation) -> list[str]:
    """A short list must not pass for good news."""
    with stage.db.read() as session:
        left = session.exec(select(func.count()).where(Sifting.fate == Fate.PENDING)).one()
    deferred = sum(run.was_deferred for run in played.runs)
    told = {
        f"{counted(deferred, 'run')} waited for money, under dailyBudgetUsd or AMBIENT_DAILY_CAP_USD.": deferred,
        f"{counted(left, 'message')} had not been judged by the end.": left,
    }
    return [words for words, count in told.items() if count]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_NAMED]) + (f" and {len(names) - MAX_NAMED:,} more" if names[MAX_NAMED:] else "")


def _name_writers(stage: Stage, happenings: Sequence[Happening]) -> None:
    """users.json lacks people of other organisations, whose messages are signed."""
    messages = (each.message for each in happenings if isinstance(each, Written))
    for id, profile in {each.get("user"): each["user_profile"] for each in messages if "user_profile" in each}.items():
        if id:
            stage.cast.describe(id, name=profile.get("display_name") or profile.get("real_name"), zone=None)


def _trial(stage: Stage, channels: list[Channel], happenings: Sequence[Happening], *, needs_model: bool) -> Trial:
    messages = {(each.channel, each.ts): each.message for each in happenings if isinstance(each, Written)}
    edits: defaultdict[tuple[str, str], list[Edited]] = defaultdict(list)
    for edit in (each for each in in_order(happenings) if isinstance(each, Edited)):
        edits[edit.channel, edit.ts].append(edit)
    names = Names(stage.cast, ask_slack=False)

    def selected(end: LooseEnd) -> Selected:
        channel, ts = end.channel or "", end.ts or ""
        by_then = [each for each in edits[channel, ts] if end.raised_at and each.at <= end.raised_at]
        message = {"text": by_then[-1].text} if by_then else messages[channel, ts]
        return Selected(
            **end.model_dump(include={"trigger", "kind"}),
            channel=stage.cast.channels.get(channel).label,
            written_at=end.opened_at,
            selected_at=end.raised_at,
            writer=names.person(end.author or ""),
            text=names.in_text(scrub(text_of(message | {"attachments": []}), stage.loaded.shared.secrets)),
            url=url_of(end, None),
        )

    with stage.db.read() as session:
        ends, settled = session.exec(select(LooseEnd).order_by(col(LooseEnd.opened_at))).all(), _settled(session)
    played = report(stage, {})
    own = [each for each in played.triggers if each.looks]  # the notices are no trigger's
    return Trial(
        **dict(played) | {"triggers": own, "mishaps": [*played.mishaps, *_delays(stage, played)]},
        channels=[each.label for each in channels],
        messages_played=len(messages),
        selected=[selected(end) for end in ends],
        settled=settled,
        note=NOTE if needs_model else RULES_ALONE,
    )


def _settled(session: Session) -> list[Settled]:
    rules = select(Sifting.kind, Sifting.why, func.count()).where(Sifting.fate == Fate.RULE)
    counts = session.exec(rules.group_by(col(Sifting.kind), col(Sifting.why)).order_by(func.count().desc()))
    return [Settled(kind=kind, rule=why, count=count) for kind, why, count in counts]
