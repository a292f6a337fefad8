"""A tool call, a structured answer and what they cost. Each request is reserved in the ledger, like any other."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.agent import availability
from bot.agent.ask import Answer
from bot.agent.briefing import priced
from bot.agent.final_answer import answer_of
from bot.agent.fit import body_of, bytes_of
from bot.agent.meter import with_reply
from bot.agent.persona import Unusable
from bot.agent.progress import Frame
from bot.agent.providers.base import Model, ModelError, Trouble
from bot.agent.tool import MAX_RESULT_BYTES
from bot.agent.turns import with_results
from bot.budget import ledger
from bot.budget.prices import HIDDEN_TOKENS, Price, tokens_read, tokens_written
from bot.conversations import reflection_form
from bot.engine.holdback import held_back
from bot.money import dollars
from bot.operations.ambient import Ambient
from bot.operations.diagnosis import Diagnosis
from bot.operations.doctor_models import by_provider, model_failure
from bot.operations.live import REPORT_IT, Untrue
from bot.settings import prefix_of
from bot.store.tables import Charge, Json, Run
from bot.units import counted

BUDGET = 9_900  # under a cent for each provider, at the worst case of each request
MAX_TOKENS = 300
PLAN = (
    "ask the model for a tool call and a structured answer, for under $0.01 at each provider in use, "
    "which counts against the daily cap"
)

_Step = Callable[[str], object]  # is given the model

# An email, an ARN, a Google project, or the id of an organisation or a project.
_ACCOUNT_NAME = re.compile(
    r"[\w.+-]+@[a-zA-Z][\w.-]*\w|arn:aws[^\s'\"]+|(?<=projects/)[\w-]+|\w{8}(?:-\w{4}){3}-\w{12}|\b(?:org-|proj_)\w{8,}"
)
_WEAK_MODEL = "Try a larger model, and check that the server has tool calls switched on."
_SYSTEM = "This is a test of the connection. Be brief."
_TOOL: Json = {
    "name": "get_weather",
    "description": "The weather in a city.",
    "input_schema": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}
_USE_IT = "Call get_weather for Oslo, then tell me its result."
_REVIEW = "Somebody asked the time, was told, and said thanks. Give the outcome of that conversation."


def try_model(ambient: Ambient, named: Sequence[str] = ()) -> Iterator[Diagnosis]:
    """At each provider, one model is asked for all of it: the fast one, or else the first that is named.

    The cent has room for only one request to the main one, or to the fallback.
    """
    services, settings = ambient.services, ambient.settings
    defaults = list(filter(None, [settings.fast_model, settings.model, settings.fallback_model]))
    groups = by_provider(dict.fromkeys([*defaults, *named]))
    for provider, (first, *others) in groups.items():
        label = f"{provider}: " if len(groups) > 1 else ""
        if reason := availability.missing(services, first):
            yield Diagnosis("warning", f"{label}not tried: {reason}")
        elif services.model:
            trial = _Trial(ambient, services.model)
            yield from _try_provider(trial, first, [each for each in others if each in defaults], label)


def _try_provider(trial: "_Trial", first: str, others: list[str], label: str) -> Iterator[Diagnosis]:
    steps: list[tuple[str, str, _Step]] = [
        ("structured answer", first, trial.structured_answer),
        ("tool call and result", first, trial.tool_round),
        *(("tool call", each, trial.tool_call) for each in others),
    ]
    for name, model_name, step in steps:
        try:
            yield _outcome(f"{name}, {model_name}", step, model_name)
        except ModelError as error:
            failure = model_failure(model_name, error)
            yield replace(failure, what=_ACCOUNT_NAME.sub("…", failure.what))
            if error.trouble is not Trouble.REJECTED:  # the other requests would fare the same
                break
        if trial.overrun:
            break
    if trial.overrun:
        yield Diagnosis("failed", f"{label}usage: {trial.overrun}, so the daily cap cannot be relied on", REPORT_IT)
    elif trial.uncounted:
        what = f"{label}usage: the server does not say what a reply used, so each is charged at its worst case"
        yield Diagnosis("warning", f"{what}; {counted(trial.answered, 'request')} cost {dollars(trial.spent)}")
    elif trial.answered:
        requests = counted(trial.answered, "request")
        yield Diagnosis("ok", f"{label}usage: within the reservation; {requests} cost {dollars(trial.spent)}")


class _Unproven(Exception):
    """It is not known whether the assumption holds."""


def _outcome(name: str, step: _Step, model: str) -> Diagnosis:
    try:
        step(model)
    except _Unproven as error:
        return Diagnosis("warning", f"{name}: not proven, as {error}")
    except Untrue as error:
        if prefix_of(model) == "openai":  # any model may be behind that, so it is no fault in our assumptions
            return Diagnosis("failed", f"{name}: {error}", _WEAK_MODEL)
        return Diagnosis("failed", f"{name}: {error}", REPORT_IT)
    return Diagnosis("ok", f"{name}: as we assume")


@dataclass
class _Trial:
    ambient: Ambient
    model: Model
    spent: int = 0
    answered: int = 0
    uncounted: int = 0  # replies with no usage, from a server that need give none
    overrun: str = ""  # how a reply's usage broke its reservation

    def structured_answer(self, model: str) -> None:
        frame = _asking(model, _REVIEW, answer_schema=reflection_form.schema([], drafts=False))
        try:
            outcome = reflection_form.read(_text(self._send(frame))).outcome
        except ValueError:
            outcome = None
        if outcome not in reflection_form.OUTCOMES:
            raise Untrue("the answer does not have the form that was asked for, so reflection would fail")

    def tool_call(self, model: str) -> Frame:
        frame = self._send(_asking(model, _USE_IT, tools=[_TOOL]))
        if not frame.calls or frame.stop_reason not in ("tool_use", "end_turn"):
            raise Untrue("the model called no tool")
        if not all(call.name == _TOOL["name"] and "city" in call.arguments for call in frame.calls):
            raise Untrue("the model's call does not fit the tool")
        return frame

    def tool_round(self, model: str) -> None:
        frame = self.tool_call(model)
        for call in frame.calls:
            call.result = "Snow."
        _text(self._send(with_results(frame, MAX_RESULT_BYTES, "its last turn")))

    def _send(self, frame: Frame) -> Frame:
        """With the reply in it. Raises ModelError."""
        if self.overrun:
            raise _Unproven("nothing more is asked of a model that passed its reservation")
        price, sent = self._price(frame.model), bytes_of(frame)
        charge = self._reserve(frame.model, price.worst_case(sent, MAX_TOKENS), sent)
        try:
            reply = self.model.create(body_of(frame, MAX_TOKENS))
        except BaseException as error:  # after Ctrl-C too, the request may be billed
            is_free = isinstance(error, ModelError) and error.trouble is not Trouble.UNKNOWN
            with self.ambient.db.write() as session:
                (ledger.release if is_free else ledger.forfeit)(session, charge)
            raise
        self._settle(charge, price.cost(reply.get("usage")), reply.get("usage") or {})
        frame = with_reply(frame, reply)
        if frame.stop_reason == "max_tokens":
            raise _Unproven(f"the model used up the {MAX_TOKENS} tokens that a test can pay for")
        return frame

    def _price(self, model: str) -> Price:
        with self.ambient.db.read() as session:
            shared = self.ambient.services.catalog.shared(session)
        try:
            return priced(shared, model, self.ambient.now)
        except Unusable:
            raise _Unproven("it has no known price") from None

    def _reserve(self, model: str, amount: int, sent: int) -> Charge:
        if self.spent + amount > BUDGET:
            raise _Unproven(f"a request could cost {dollars(amount)}, which would take the test past a cent")
        services, now = self.ambient.services, self.ambient.now
        limit, timeout = ledger.limit_of(services.settings, "ambient"), services.settings.model_timeout
        # Never stored: it only names the charge.
        run = Run(kind="doctor", lane="", woke_by="doctor", scheduled_for=now, last_for=now, updated_at=now)
        with services.db.write() as session:
            allowance = ledger.Allowance("ambient", limit, held_back(session, services, now))
            charge = ledger.reserve(
                session, now, run, amount, allowance, model=model, timeout=timeout, request_bytes=sent
            )
        if isinstance(charge, ledger.Refusal):
            raise _Unproven(charge.reason)
        return charge

    def _settle(self, charge: Charge, cost: int | None, usage: Json) -> None:
        with self.ambient.db.write() as session:
            if cost is None:
                ledger.forfeit(session, charge)
            else:
                ledger.settle(session, charge, cost, usage)
        self.spent += charge.reserved if cost is None else cost
        self.answered += 1
        if cost is None and prefix_of(charge.model) == "openai":
            self.uncounted += 1
        else:
            self.overrun = _overrun(charge, cost, usage)


def _overrun(charge: Charge, cost: int | None, usage: Json) -> str:
    """Each bound counts by itself: in a request of another size, the other would not make up for it."""
    if cost is None or not (tokens_read(usage) and tokens_written(usage)):
        return "a reply does not say what it used"
    if cost > charge.reserved:
        return f"a request cost {dollars(cost)}, and {dollars(charge.reserved)} was reserved"
    if tokens_read(usage) > charge.request_bytes + HIDDEN_TOKENS:
        return f"a request of {charge.request_bytes:,} bytes counted as {tokens_read(usage):,} tokens"
    if tokens_written(usage) > MAX_TOKENS:
        return f"a reply has {tokens_written(usage):,} tokens, and max_tokens was {MAX_TOKENS}"
    return ""


def _asking(model: str, prompt: str, **more: object) -> Frame:
    frame = Frame(agent="doctor", model=model, system=_SYSTEM, messages=[{"role": "user", "content": prompt}])
    return frame.model_copy(update=more)


def _text(frame: Frame) -> str:
    answer = answer_of(frame)
    if not isinstance(answer, Answer):
        raise Untrue(answer.reason)
    return answer.text
