"""A courier with the real Slack SDK, against the loopback stand-in, on the virtual clock."""

from datetime import timedelta

import pytest
from sqlmodel import col, func, select

from bot.delivery import notices, outbox, unknown_people
from bot.delivery.courier import Courier
from bot.delivery.slack import slack_client
from bot.people.directory import People
from bot.settings import Settings
from bot.store.catalog import Catalog, store_shared
from bot.store.tables import Message, Outcome, Phase, Run
from tests.standins.slack import OWNER, SlackServer


class Office:
    """One process's delivery, and short ways to write to and read from its database."""

    def __init__(self, db, clock, env):
        self.db, self.clock = db, clock
        self.settings = Settings.load({"TZ": "UTC", **env}, None)
        client = slack_client(self.settings)
        self.people = People(self.settings, db, client, clock, unknown_people.report)
        self.printed = []
        catalog = Catalog(self.settings)
        self.courier = Courier(db, self.settings, catalog, clock, self.people, client, self.printed.append)

    def configure(self, **sections):
        with self.db.write() as session:
            store_shared(session, sections)

    def post(self, text, trigger=None, **options):
        """With `trigger`, as the one message of a run that has finished."""
        now = self.clock.now()
        with self.db.write() as session:
            run = None
            if trigger:
                times = {"scheduled_for": now, "last_for": now, "updated_at": now}
                state = {"phase": Phase.DONE, "outcome": Outcome.WAITING, "reason": "news"}
                run = Run(kind="trigger", lane=trigger, trigger=trigger, woke_by="schedule", **times, **state)
                session.add(run)
                session.flush()
            return outbox.post(session, now, text, run=run, **options)

    def send(self, text, trigger=None, **options):
        message = self.post(text, trigger, **options)
        self.courier.deliver_due()
        return self.row(message)

    def edit(self, message, **changes):
        with self.db.write() as session:
            outbox.edit(session, self.clock.now(), message.id, **changes)

    def wait(self, **duration):
        """Let time pass, and deliver at each moment at which something falls due."""
        end = self.clock.now() + timedelta(**duration)
        self.courier.deliver_due()
        while self.clock.now() < end:
            with self.db.read() as session:
                due = session.exec(select(func.min(Message.due_at)).where(col(Message.due_at) > self.clock.now())).one()
            self.clock.set(min(due or end, end))
            self.courier.deliver_due()

    def row(self, message):
        with self.db.read() as session:
            return session.get_one(Message, message.id)

    def outcome(self, message):
        with self.db.read() as session:
            run = session.get_one(Run, message.run_id)
        return run.outcome, run.reason

    def open_notices(self):
        with self.db.read() as session:
            return [notice.text for notice in notices.open_notices(session)]

    def is_idle(self):
        with self.db.read() as session:
            return not session.exec(select(Message.id).where(col(Message.due_at).is_not(None))).first()


@pytest.fixture
def slack(clock):
    with SlackServer(now=clock.now) as server:
        yield server


@pytest.fixture
def open_office(db, clock, slack):
    """Each call is another process on the same database."""
    offices = []

    def open_office(**env):
        offices.append(Office(db, clock, {**slack.env, "AMBIENT_OWNER": OWNER, **env}))
        return offices[-1]

    yield open_office
    slack.heal()
    for office in offices:
        office.courier.stop(10)


@pytest.fixture
def office(open_office):
    return open_office()


@pytest.fixture
def no_slack(db, clock):
    return Office(db, clock, {})
