"""What one person does in a scenario, through the operations that Slack's listeners call."""

from collections.abc import Callable

from sqlmodel import col, select

from bot.delivery.text import plain
from bot.operations.ambient import Ambient, Refused
from bot.operations.press import press
from bot.operations.reactions import NO, YES, react
from bot.operations.reply import Earlier, reply
from bot.people.channels import is_channel, one_spelling
from bot.simulation.workspace import Said, Whisper, Workspace
from bot.store.tables import Approval, Json, Message


class Player:
    """Its methods raise Refused if there is nothing to do that to. That the bot refuses is no error."""

    def __init__(self, ambient: Ambient, workspace: Workspace, id: str) -> None:
        self._ambient, self._workspace, self._id = ambient, workspace, id
        self._actor, self._dm = workspace.cast.actor(id), workspace.place_of(id)

    def say(self, text: str, channel: str | None, thread: str | None, *, mention: bool) -> None:
        """In their DM, unless `channel` or the place of `thread`, some text of a message, is another."""
        channel, thread_ts = channel and one_spelling(channel), None
        if thread:
            root = self._latest(thread, channel)
            channel, thread_ts = root.channel, root.thread_ts or root.ts
        said = self._workspace.write(self._id, channel or self._dm, thread_ts, text)
        reply(
            self._ambient,
            self._actor,
            channel=said.channel,
            ts=said.ts,
            thread_ts=thread_ts,
            text=text,
            direct=said.channel == self._dm,
            mentioned=mention,
            earlier=lambda: self._earlier(said),
        )

    def react(self, approve: bool, words: str | None) -> None:
        """On the oldest waiting card that they can see."""
        waiting = select(Message).join(Approval, col(Approval.message_id) == Message.id)
        with self._ambient.db.read() as session:
            cards = session.exec(waiting.where(Approval.status == "pending").order_by(col(Approval.id))).all()
        card = next((each for each in cards if self._fits(each.channel, plain(each.text), words)), None)
        if card is None:
            raise Refused(f"no card{_with(words)} that {self._actor.name} can see waits for a reaction")
        self._hear(lambda: react(self._ambient, self._actor, card.channel or "", card.ts or "", YES if approve else NO))

    def press(self, label: str, words: str | None) -> None:
        """On the latest message that they can see with such a button."""
        message, button = self._button(label, words)
        if button["action"] == "edit":
            raise Refused(f"{label} opens a form, which a scenario cannot fill in")

        def pressed() -> str | None:
            said = press(self._ambient, self._actor, button["action"], button["value"], message.channel)
            return None if button["action"] in ("approve", "reject") else said  # the card shows it

        self._hear(pressed)

    def _button(self, label: str, words: str | None) -> tuple[Message, Json]:
        with self._ambient.db.read() as session:
            sent = session.exec(select(Message).where(Message.status == "sent").order_by(col(Message.position).desc()))
            seen = [each for each in sent if each.buttons and self._fits(each.channel, plain(each.text), words)]
        for message in seen:
            for button in message.buttons:
                if label.casefold() in button["label"].casefold():
                    return message, button
        labels = ", ".join(dict.fromkeys(button["label"] for message in seen for button in message.buttons))
        there = f"; there are {labels}" if labels else ""
        raise Refused(f"no message{_with(words)} that {self._actor.name} can see has a button {label!r}{there}")

    def _hear(self, act: Callable[[], str | None]) -> None:
        try:
            words = act()
        except Refused as refusal:
            words = str(refusal)
        if words:
            self._workspace.whispers.append(Whisper(self._ambient.now, self._id, words))

    def _latest(self, words: str, channel: str | None) -> Said:
        for said in reversed(self._workspace.said_in(channel)):
            if self._fits(said.channel, said.text, words):
                return said
        raise Refused(f"there is no message{_with(words)} that {self._actor.name} can see")

    def _fits(self, channel: str | None, text: str, words: str | None) -> bool:
        """Everybody is in every channel."""
        sees = channel is not None and (channel == self._dm or is_channel(channel))
        return sees and folded(words or "") in folded(text)

    def _earlier(self, new: Said) -> list[Earlier]:
        thread = (each for each in self._workspace.said_in(new.channel) if new.thread_ts in (each.ts, each.thread_ts))
        return [Earlier(each.person, each.text, each.ts, ours=each.person is None) for each in thread]


def folded(text: str) -> str:
    """As a scenario's texts are compared."""
    return " ".join(text.split()).casefold()


def _with(words: str | None) -> str:
    return f" with {words!r}" if words else ""
