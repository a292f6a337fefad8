"""Which channels are heard, what is read in Slack's history, and how long it is kept."""

from datetime import timedelta

import pytest

from bot.config.load import load
from bot.listening import channels, fresh, gap, retention
from bot.operations import hear
from bot.slack.checks import check_slack
from bot.sources.errors import SourceError
from bot.store.tables import HeardChannel, HeardMessage, LooseEnd, Sifting, Trigger
from tests.standins.slack import BOT, GENERAL, MEMBER, OWNER
from tests.standins.slack_workspace import Channel

SECRET = "s3cret-token-value"


class Ears:
    """The trigger does not look by itself, as the clock moves with no engine behind it."""

    def __init__(self, bench):
        self.bench, self.slack = bench, bench.slack

    def start(self, named='["#general"]', more=""):
        self.bench.start("triggers: []", slack=True, AMBIENT_OWNER=OWNER, DEPLOY_TOKEN=SECRET)
        self.configure(named, more)
        return self

    def configure(self, named, more=""):
        self.bench.reload(f"""
            sources:
              deploys: {{type: http, url: "${{WEB}}/deploys", headers: {{Authorization: "${{DEPLOY_TOKEN}}"}}}}
            triggers:
              - {{name: unanswered, type: listen, channels: {named}, budgetUsd: 0, {more}}}
        """)

    @property
    def services(self):
        return self.bench.ambient.services

    def admit(self, **options):
        return channels.admit(self.services, self.bench.trigger("unanswered"), **options)

    def read(self):
        return gap.read(self.services, self.admit().channels)

    def wait(self, **span):
        self.bench.clock.set(self.bench.clock.now() + timedelta(**span))

    def say(self, text, under=None, channel="#general"):
        """With no event."""
        return self.slack.say(MEMBER, text, channel, under and under.ts, deliver=False).message

    def kept(self):
        return {each.text: each for each in self.bench.rows(HeardMessage)}

    def calls(self, method):
        return len(self.slack.calls_to(f"conversations.{method}"))

    def trim(self):
        """As after a look."""
        self.read()
        with self.bench.db.write() as session:
            session.get(Trigger, self.bench.trigger("unanswered").id).last_read_at = self.bench.clock.now()
        retention.trim(self.services)


@pytest.fixture
def ears(bench):
    return Ears(bench)


@pytest.fixture
def listening(ears):
    ears.start().admit()
    return ears


def test_shared_and_unjoined_channels_are_left_out_with_a_reason_that_doctor_gives_too(ears):
    ears.slack.channel("#ops").shared = ears.slack.channel("#private").invited = True
    named = '["#general", "#ops", "#private", "#random", "#nowhere"]'
    hearing = ears.start(named).admit()

    assert [each.id for each in hearing.channels] == [GENERAL]
    shared, absent = channels.SHARED, channels.NOT_IN_IT
    assert hearing.left_out == {"#ops": shared, "#private": shared, "#random": absent, "#nowhere": absent}
    loaded = load(ears.bench.path, ears.services.settings)
    checks = check_slack(ears.services.settings, loaded.shared, [], [each.spec for each in loaded.triggers])[-5:]
    assert [each.status for each in checks] == ["ok", "warning", "warning", "failed", "failed"]
    assert "sharedChannels" in checks[1].mend and "/invite" in checks[3].mend

    ears.configure(named, "sharedChannels: true")
    assert [each.name for each in ears.admit().channels] == ["general", "ops", "private"]


def test_a_dry_run_begins_no_listening(listening):
    listening.configure('["#general", "#random"]')
    listening.slack.invite("#random")
    assert [each.name for each in listening.admit(dry=True).channels] == ["general", "random"]
    assert [each.id for each in listening.bench.rows(HeardChannel)] == [GENERAL]
    assert [each.to for each in listening.bench.messages("listening")] == [GENERAL]


@pytest.mark.parametrize("change", [{"shared": True}, {"archived": True}, {"members": set()}, {"name": "lobby"}])
def test_messages_are_erased_when_their_channel_may_no_longer_be_heard(listening, change):
    listening.say("hello")
    listening.wait(minutes=1)
    listening.read()
    listening.slack.http_error("users.conversations")
    assert listening.admit().channels and listening.kept()  # an outage ends nothing

    channel = listening.slack.channel(GENERAL)
    before = {key: getattr(channel, key) for key in change}
    vars(channel).update(change)
    assert list(listening.admit().left_out) == ["#general"] and not listening.kept()

    vars(channel).update(before)
    listening.wait(minutes=1)
    assert listening.read() == {} and not listening.kept()
    assert len(listening.bench.messages("listening")) == 1


def test_an_app_without_the_scopes_of_private_channels_hears_public_ones(ears):
    ears.slack.scopes -= {"groups:read", "groups:history"}
    hearing = ears.start('["#general", "#private"]').admit()
    assert [each.id for each in hearing.channels] == [GENERAL] and "groups:read" in hearing.left_out["#private"]


def test_the_gap_is_read_with_its_threads_but_nothing_from_before_listening(ears):
    old_root = ears.say("an old question?")
    ears.say("an old reply", old_root)
    ears.wait(days=3)
    ears.start().admit()
    edited, deleted, liked = (ears.say(text) for text in ("typo", "oops", "liked"))
    ears.wait(minutes=1)
    ears.read()

    ears.slack.edit(edited, f"my token is {SECRET}", deliver=False)
    ears.slack.delete(deleted, deliver=False)
    ears.slack.react(OWNER, liked, deliver=False)
    ears.say("a new reply", old_root)
    ears.say("an answer", ears.say(f"<@{BOT}> hello"))
    ears.wait(hours=1)
    assert ears.read() == {}

    kept = ears.kept()
    token = next(text for text in kept if text.startswith("my token is"))
    assert SECRET not in token
    assert kept.keys() == {token, "liked", "a new reply", f"<@{BOT}> hello", "an answer"}
    assert kept["liked"].reactions == {"white_check_mark": [OWNER]} and kept["a new reply"].thread_ts == old_root.ts

    before = ears.calls("history"), ears.calls("replies")
    ears.wait(minutes=15)
    ears.read()
    assert (ears.calls("history"), ears.calls("replies")) == (before[0] + 1, before[1])


def test_a_long_gap_outlasts_a_rate_limit_and_an_outage(listening):
    ears, slack = listening, listening.slack
    root = ears.say("root")
    for number in range(450):
        ears.say(f"number {number}")
    ears.say("late reply", root)
    ears.wait(hours=1)
    mark = ears.bench.rows(HeardChannel)[0].read_to

    first = ears.calls("history")
    slack.rate_limit("conversations.history", 30, when=lambda _: ears.calls("history") == first + 2)
    assert "slow down" in ears.read()[GENERAL] and len(ears.kept()) == 200
    assert ears.read() and ears.calls("history") == first + 2  # it waits as long as Slack asked

    ears.wait(seconds=31)
    ears.say("meanwhile")
    slack.http_error("conversations.replies")
    assert GENERAL in ears.read() and ears.bench.rows(HeardChannel)[0].read_to == mark
    assert ears.read() == {} and len(ears.kept()) == 453
    assert ears.calls("history") == first + 6  # each try went on where the last had stopped


def test_only_a_sweep_reaches_back_for_replies_under_roots_beyond_the_newest_page(listening):
    root = listening.say("root")
    for number in range(210):
        listening.say(f"number {number}")
    for _ in range(2):
        listening.wait(minutes=10)
        listening.read()
    listening.say("late reply", root)
    listening.wait(minutes=10)
    listening.read()
    assert "late reply" not in listening.kept()
    gap.note_downtime(listening.services)
    listening.read()
    assert "late reply" in listening.kept()


def test_forty_channels_are_caught_up_within_slacks_limits(ears):
    names = [f"#team-{number}" for number in range(40)]
    for number, name in enumerate(names):
        ears.slack.workspace.channels[f"C{number:08}"] = Channel(f"C{number:08}", name[1:], {BOT, MEMBER})
    ears.start(str(names)).admit()
    for name in names:
        for number in range(2):
            ears.say(f"reply {number} in {name}", ears.say(f"root {number} in {name}", channel=name), name)

    for is_last in (False, True):
        ears.wait(minutes=2)
        before = ears.calls("history"), ears.calls("replies")
        assert (ears.read() == {}) == is_last
        assert ears.calls("history") - before[0] <= 40 and ears.calls("replies") - before[1] <= 40
    assert len(ears.kept()) == 160


def test_looking_again_finds_what_no_event_told_of(listening):
    ears, slack = listening, listening.slack
    asked = {text: ears.say(text) for text in ("replied?", "ticked?", "edited?", "deleted?", "tombstone?", "root")}
    inner = ears.say("in a thread?", asked["root"])
    ears.wait(minutes=1)
    ears.read()
    suspects = [each for text, each in ears.kept().items() if text != "root"]

    ears.say("yes", asked["replied?"])
    slack.react(OWNER, asked["ticked?"], deliver=False)
    slack.edit(asked["edited?"], "never mind", deliver=False)
    slack.edit(inner, "found it", deliver=False)
    ears.say("under a tombstone", asked["tombstone?"])
    for text in ("deleted?", "tombstone?"):
        slack.delete(asked[text], deliver=False)
    ears.say("an answer outside any thread")
    ears.wait(minutes=1)

    slack.http_error("conversations.history")
    with pytest.raises(SourceError):
        fresh.look_again(ears.services, suspects)
    standing = fresh.look_again(ears.services, suspects)
    assert [each.text for each in standing] == ["replied?", "ticked?", "never mind", "found it"]
    assert standing[1].reactions == {"white_check_mark": [OWNER]}
    assert {"yes", "an answer outside any thread"} <= ears.kept().keys()


def test_a_thread_anywhere_is_read_to_its_end_and_not_stored(listening):
    listening.slack.page_size = 3  # so that it is longer than the pages of one reading
    root = listening.say("root", channel="#ops")
    replies = [listening.say(f"reply {number}", root, "#ops") for number in range(40)]
    thread = fresh.thread_now(listening.services, root.channel, root.ts)
    assert [each.ts for each in thread] == [each.ts for each in (root, *replies)] and not listening.kept()

    lone = listening.say("lone", channel="#ops")
    listening.slack.delete(lone, deliver=False)
    assert fresh.thread_now(listening.services, lone.channel, lone.ts) == []


def test_messages_are_kept_only_while_they_are_needed(listening):
    ears, bench = listening, listening.bench
    ears.say("chatter")
    raised, root = ears.say("raised?"), ears.say("root")
    ears.say("bump", raised)
    ears.wait(days=2)
    promise = ears.say("I'll send it next week")
    ears.say("after the promise")
    ears.wait(hours=1)
    ears.read()
    place = {"trigger_id": bench.trigger("unanswered").id, "channel": GENERAL}
    written = ears.kept()[promise.text].written_at
    with bench.db.write() as session:
        session.add(LooseEnd(**place, ts=raised.ts, kind="question", subject="q", title="q", opened_at=written))
        session.add(Sifting(**place, ts=promise.ts, words="", written_at=written, due_at=written + timedelta(days=7)))

    ears.wait(days=5)
    retention.trim(ears.services)
    assert len(ears.kept()) == 6  # no look has been taken since
    ears.say("a late reply", root)
    ears.trim()
    assert ears.kept().keys() == {"raised?", "bump", "root", "a late reply", promise.text, "after the promise"}

    with bench.db.write() as session:
        session.get(Sifting, (*place.values(), promise.ts)).due_at = None
    ears.wait(days=3)
    ears.trim()
    late = ears.slack.edit(promise, "edited long after", deliver=False)
    hear.hear(bench.ambient, [late.payload["event"]])
    ears.wait(minutes=1)
    ears.read()
    assert ears.kept().keys() == {"raised?", "bump"}

    ears.wait(days=60)
    retention.trim(ears.services)
    assert not ears.kept()
