"""Who may see a fact by hand, and forget it. Every fact has somebody.

| A fact | Is kept by |
|---|---|
| from a DM | that person |
| from a private channel or a group DM | the users in it |
| about a person | them, and the approvers |
| of the default agent | every user, as any of them can teach it |
| of another agent | the approvers |
"""

from bot.agent.memory import DEFAULT_AGENT
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.people.channels import NOT_FOUND
from bot.people.directory import People
from bot.sources import readers
from bot.store.tables import Fact


class Keeper:
    """One person, who is known to be in the channel `here`. It asks Slack, so use it outside a write transaction."""

    def __init__(self, people: People, shared: Shared, person: str, here: str | None = None) -> None:
        self._people, self._shared, self._person = people, shared, people.canonical(person)
        self.ids = people.ids_of(person)
        self.alone = Audience(people, self._person, self._person, self._person)
        self._is_in: dict[str, bool] = {here: True} if here else {}

    def reads(self, fact: Fact) -> bool:
        """Whether it is theirs to keep, and they may know what it says."""
        if not self._keeps(fact):
            return False
        places = [self.alone, *([Audience(self._people, fact.channel, asker=self._person)] if fact.channel else [])]
        return any(readers.may_know(place, self._shared, fact.sources) for place in places)

    def may_forget(self, fact: Fact) -> bool:
        """What they read; and, unread, what nobody else could forget."""
        if not (fact.private_to or fact.channel):  # the owner reads all of these
            return self.reads(fact)
        return self._keeps(fact) or (self._people.is_owner(self._person) and self._is_abandoned(fact))

    def _keeps(self, fact: Fact) -> bool:
        people, person = self._people, self._person
        if fact.private_to:
            return fact.private_to in self.ids
        if fact.channel:
            return (people.is_user(person) or fact.person in self.ids) and self._is_member(fact.channel)
        is_the_teams = fact.person is None and fact.agent == DEFAULT_AGENT
        return fact.person in self.ids or people.is_approver(person) or (is_the_teams and people.is_user(person))

    def _is_member(self, channel: str) -> bool:
        if channel not in self._is_in:
            self._is_in[channel] = self.alone.sees(channel)
        return self._is_in[channel]

    def _is_abandoned(self, fact: Fact) -> bool:
        """No user is left where it was learnt."""
        if fact.private_to:
            return not self._people.is_user(fact.private_to)
        channel = self.alone.described(fact.channel or "")
        if channel.trouble:
            return channel.trouble == NOT_FOUND
        members = self._people.channels.members(channel)
        return members is not None and not any(map(self._people.is_user, members))
