"""Who can read the place that a run posts to, and who caused the run."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.people.channels import FRESH_FOR, NO_ANSWER, Channel, is_channel
from bot.people.directory import LOCAL, OWNER, People, is_dm_id

MAX_LOOKED_UP = 50  # of one channel's members who are not in another; with more, they count as unable to read it


@dataclass(frozen=True)
class Audience:
    """What takes a channel asks Slack, so call it outside a write transaction."""

    people: People
    place: str = OWNER  # anything that `channel:` takes
    reader: str | None = None  # whose private rows the run may be shown
    asker: str | None = None  # None where the configuration alone caused it
    own_sources: Collection[str] = ()  # those that its entry in the file names
    may_move: bool = False  # it can answer in the asker's DM instead
    moved: bool = False  # and it does
    polls: bool = False  # it is a watch's, which looks often and asks Slack `afresh` only before it posts
    troubles: set[str] = field(default_factory=set, compare=False)  # which it, or a copy, has met in asking Slack
    _channels: dict[str, Channel] = field(default_factory=dict, repr=False, compare=False)  # shared with its copies

    @property
    def alone(self) -> str | None:
        """The one person who reads the place, or None if others can."""
        return self.reader or self.people.reader(self.place)

    @property
    def person(self) -> str:
        """Whom the run is for."""
        return self.people.canonical(self.asker if self.may_move else self.alone or self.asker)

    @property
    def channel(self) -> Channel | None:
        """The Slack channel or group DM that the place is, if it is one."""
        return self.described(self.place) if is_channel(self.place) and not self.alone else None

    @property
    def has_outsiders(self) -> bool:
        """Whether people of another organisation read the place."""
        return self.channel is not None and self.channel.external

    def in_dm(self) -> "Audience":
        """The same run, answering in the asker's DM."""
        asker = self.people.canonical(self.asker)
        return replace(self, place=asker, reader=asker, may_move=False, moved=True)

    def afresh(self) -> "Audience":
        """The same, going by what Slack says now."""
        return replace(self, polls=False, _channels={})

    def described(self, place: str) -> Channel:
        if place not in self._channels:
            self._channels[place] = self.people.channels.learn(place, self._trusted_for)
        return self._channels[place]

    def is_at(self, place: str) -> bool:
        """Whether that is the very place, by whichever name."""
        if self.place == place or (is_channel(place) and self.place.lower() == place.lower()):
            return True
        here = self.channel
        return here is not None and is_channel(place) and self.described(place).id == here.id

    def sees(self, place: str) -> bool:
        """Whether everyone who reads this audience's place can also read that one."""
        alone = self.alone
        if self.is_at(place):
            return True
        if not is_channel(place):  # a DM; or a destination outside Slack, which is the owner's affair
            theirs = self.people.reader(place)
            return alone is not None and (alone == theirs if theirs or is_dm_id(place) else self.people.is_owner(alone))
        if alone == LOCAL or not self.people.channels.connected:
            return True
        other = self.described(place)
        if other.trouble and self.asker:
            return False
        if alone:
            return (not other.private and self.people.is_insider(alone)) or alone in (self._members(other) or ())
        return self._all_can_read(other)

    def _all_can_read(self, other: Channel) -> bool:
        here = self.channel
        if here is None or (other.private and not here.private):  # anybody can look into a public channel
            return not other.private
        ours, theirs = self._members(here), self._members(other)
        if ours is None or theirs is None or len(outside := ours - theirs) > MAX_LOOKED_UP:
            return False
        is_open = not other.private and not here.external
        return all(self.people.is_bot(each) or (is_open and self.people.is_insider(each)) for each in sorted(outside))

    def _members(self, channel: Channel) -> frozenset[str] | None:
        members = self.people.channels.members(channel, self._trusted_for)
        if members is None and not channel.trouble:
            self.troubles.add(NO_ANSWER)
        return members

    @property
    def _trusted_for(self) -> timedelta:
        """A person who has just left a channel must not read it by asking. A trigger may look every minute."""
        return timedelta(0) if self.asker and not self.polls else FRESH_FOR
