"""What has become of a question, by the words around it."""

from datetime import timedelta

from bot.listening.promised_time import names_a_time
from bot.listening.questions import asks, chases, is_bump, only_chases
from bot.listening.suspects import Suspect
from bot.listening.talk import CONTEXT_BEFORE, OWN_WORDS_BEFORE, Talk, in_order, is_human, is_reply, root_of
from bot.listening.topics import topic
from bot.listening.verdict import Outcome, Verdict
from bot.listening.words import LINK, afterthought, any_of, clauses, mentioned, plain
from bot.store.tables import HeardMessage

MAX_READ = 200  # replies of one thread
NEARBY = 8  # so many messages after it in the channel may answer it with no mention
SOON = timedelta(hours=4)

_TAKEN_BACK = any_of(
    r"never mind|disregard|ignore (?:me|this|that|my|the above)|scratch that|no longer (?:needed|an issue|relevant)",
    r"(?:figured|worked|sorted) (?:it |this |that )?out",
    r"(?:found|got|fixed|solved|sorted) (?:it|them|the (?:answer|issue|problem))",
    r"^(?:all |it's |this is |now )?(?:solved|resolved|answered|fixed|sorted|all (?:good|set))|answered my own|my bad",
    r"(?:works|working|fine|back up) (?:now|again)|(?:that|it) (?:worked|did it|did the trick)|false alarm",
    r"was my (?:\w+ )?(?:fault|typo|mistake)",
)
_STILL_OPEN = any_of(r"still|not|\w+n't|never(?! mind)|if|once|when|anyone|nobody|hope|hopefully|need|until|thought")
_THANKS = any_of(
    r"thanks(?! in advance| anyway| for (?!the (?:help|tip|answer|pointer|link|info)|that))|cheers|perfect|makes sense"
)
_ANSWER = any_of(
    r"(?:yes|yeah|yep|yup|nope|sure|correct|on it|looking)(?=\W*$|[,.!]| (?:it|you|we|i|that|they|into))",
    r"no(?=\W*$|[,.!])|try|use|check(?! out)|ask|see(?! you)|because|i think it|have you tried|did you try",
    r"you (?:can|need|have to|should|could|want)|you'll (?:need|find|have)|i'll (?:take|look|check|do it)",
    r"(?:it's|they're|that's|should be) (?:in|on|under|at|because)|i (?:can|do|did)(?=\W*$| (?:take|help|look|do))",
    r"taking a look|approved|reviewed|lgtm|works for me|done(?=\W*$)",
    LINK,
)
_WHEN = any_of(r"when|what time|which day|eta")
_GOES_ON = any_of(r"or|i mean|specifically|as in")


def is_answer(reply: HeardMessage, asker: str | None) -> bool:
    """Of a later message in the question's thread."""
    return is_human(reply) and reply.person != asker and (reply.has_files or not only_chases(reply.text))


def in_thread(question: Suspect, talk: Talk) -> Verdict | None:
    message = question.message
    if _takes_back(afterthought(message.text)):
        return Verdict(Outcome.ANSWERED, "its asker no longer needs an answer", message.person, message.edited_at)
    for each in talk.thread(message).after(message, MAX_READ):
        if is_answer(each, message.person):
            return _answered("somebody replied in its thread", each)
        if each.person == message.person and _takes_back(each.text):
            return _answered("its asker no longer needs an answer", each)
    return None


def repeats(message: HeardMessage, talk: Talk) -> HeardMessage | None:
    """The earlier question that it only asks after, or goes on with."""
    thread = talk.thread(message)
    asked = thread.saying(asks).before(message, MAX_READ)
    if asked and only_chases(message.text):
        return asked[0]
    if asked and asked[-1].person == message.person:
        between = thread.after(asked[-1], MAX_READ)
        if not any(is_answer(each, message.person) or _takes_back(each.text) for each in between):
            return asked[-1]
    if is_reply(message):
        return None
    earlier = talk.by(message.person).saying(asks).before(message, 3, OWN_WORDS_BEFORE)
    return next((each for each in reversed(earlier) if _asks_again(message, each, talk)), None)


def outside_thread(question: Suspect, talk: Talk) -> Verdict | None:
    """A fair guess, for when no model judges. It is void if the asker asks after the question later."""
    message = question.message
    chased = bumps(message, talk)
    for each in in_order([*followers(question, talk), *(reply for bump in chased for reply in _replies(bump, talk))]):
        if chased and each.written_at < chased[-1].written_at and not is_reply(each):
            continue
        if why := _sign(question, each, talk):
            return _answered(why, each)
    return None


def followers(question: Suspect, talk: Talk) -> list[HeardMessage]:
    """The later messages outside threads that may bear on it."""
    message = question.message
    found = [*talk.naming(message.person).after(message, NEARBY), *talk.by(message.person).after(message, NEARBY)]
    found += talk.by(question.waits_on).after(message, 3)
    found += [] if is_reply(message) else talk.outside.after(message, NEARBY)
    return in_order(each for each in found if not is_reply(each))


def bumps(message: HeardMessage, talk: Talk) -> list[HeardMessage]:
    """The later messages in which its asker asks after it."""
    found = []
    for each in talk.by(message.person).after(message, NEARBY):
        if root_of(each) == root_of(message):
            found += [each] if only_chases(each.text) else []
        elif not is_reply(each) and _asks_again(each, message, talk):
            found.append(each)
    return found


def _replies(message: HeardMessage, talk: Talk) -> list[HeardMessage]:
    return [] if is_reply(message) else talk.thread(message).after(message, NEARBY)


def _asks_again(later: HeardMessage, first: HeardMessage, talk: Talk) -> bool:
    if (
        any(map(is_bump, clauses(plain(later.text))[-1:]))
        and not asks(later.text)
        and not _THANKS.search(plain(later.text))
    ):
        return _is_last(first, later, talk)  # "bump", or "not there, still looking"
    if chases(later.text):
        return bool(topic(later.text) & topic(first.text))
    if later.written_at - first.written_at > CONTEXT_BEFORE or is_reply(first):
        return False
    if any(is_answer(each, first.person) for each in _replies(first, talk)):
        return False
    goes_on = _GOES_ON.match(plain(later.text)) and talk.leading_to(later) == [first]
    return bool(goes_on) or plain(later.text) == plain(first.text)


def _is_last(question: HeardMessage, later: HeardMessage, talk: Talk) -> bool:
    """Its asker has asked nothing else by then."""
    between = talk.by(question.person).saying(asks).after(question, NEARBY)
    return all(chases(each.text) for each in between if each.written_at < later.written_at)


def _sign(question: Suspect, later: HeardMessage, talk: Talk) -> str | None:
    """Why it seems to end the question, if it does."""
    message = question.message
    if is_reply(later):
        return "somebody replied to its asker's reminder" if is_answer(later, message.person) else None
    shared = topic(later.text) & topic(message.text)
    if not shared and not _is_last(message, later, talk):
        return None
    if later.person == message.person:
        return _askers_sign(message, later, talk)
    if not is_answer(later, message.person):
        return None
    return _others_sign(question, later, talk, len(shared))


def _askers_sign(message: HeardMessage, later: HeardMessage, talk: Talk) -> str | None:
    about = topic(later.text)
    is_soon = later.written_at - message.written_at <= SOON
    is_next = talk.by(message.person).after(message, 1) == [later]
    if _takes_back(later.text) and (is_next or not about or about & topic(message.text)):
        return "its asker no longer needs an answer"
    helpers = [each for each in talk.leading_to(later) if each.written_at > message.written_at]
    is_helped = any(is_answer(each, message.person) and not asks(each.text) for each in helpers)
    words = plain(later.text)
    if is_helped and is_soon and _THANKS.search(words) and not _STILL_OPEN.search(words) and not asks(later.text):
        return "its asker thanked somebody in the channel" if len(about - topic(message.text)) < 2 else None
    return None


def _others_sign(question: Suspect, later: HeardMessage, talk: Talk, shared: int) -> str | None:
    message, words = question.message, plain(later.text)
    named = mentioned(later.text)
    sounds_so = bool(_ANSWER.match(words.lstrip("@ ,:")))
    if (named and message.person not in named) or (asks(later.text) and not (sounds_so or (named and shared))):
        return None
    is_soon = later.written_at - message.written_at <= SOON
    between = [each for each in talk.outside.after(message, NEARBY) if each.written_at < later.written_at]
    is_its_turn = is_soon and not is_reply(message) and not any(_asks_anew(each) for each in between)
    is_next = is_its_turn and all(each.person == message.person or is_bump(each.text) for each in between)
    if named and (shared or sounds_so or (is_its_turn and len(between) < 3 and not _THANKS.search(words))):
        return "somebody spoke to its asker in the channel"
    if later.person == question.waits_on and (shared or is_next or (sounds_so and is_its_turn)):
        return "the person who was asked replied in the channel"
    is_on_topic = shared >= 2 or (shared and (sounds_so or (is_next and shared * 2 >= len(topic(message.text)))))
    tells_when = bool(_WHEN.search(plain(message.text))) and names_a_time(words) and not topic(later.text)
    if is_on_topic or (is_next and (sounds_so or tells_when)):
        return "somebody seems to have answered in the channel"
    return None


def _asks_anew(message: HeardMessage) -> bool:
    return asks(message.text) and not chases(message.text)


def _takes_back(text: str) -> bool:
    parts = clauses(plain(text))
    if any(each.startswith("still") for each in parts) or asks(text):
        return False
    return any(_TAKEN_BACK.search(each) and not _STILL_OPEN.search(each) and "?" not in each for each in parts)


def _answered(why: str, message: HeardMessage) -> Verdict:
    return Verdict(Outcome.ANSWERED, why, message.person, message.written_at)
