"""Playing the demo's week up to the present, and then keeping it in step with the real clock."""

import dataclasses
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from string import Template

from sqlmodel import col, select

from bot.budget.ledger import Status
from bot.config.fields import parse_spec
from bot.config.load import load
from bot.config.yaml_reader import read_yaml
from bot.engine.reload import Reloader
from bot.settings import Settings
from bot.simulation.model import ScriptedModel, finds_nothing
from bot.simulation.scenario import ScriptedAnswer, read_script
from bot.simulation.stage import Stage, staged
from bot.store.database import Database
from bot.store.tables import Charge, Json, Run, RunKind

HERE = Path(__file__).parent
NO_MORE_LINES = "This is the demo, so no model is connected. With `ANTHROPIC_API_KEY`, a real answer stands here."


class Demo:
    def __init__(self, stage: Stage) -> None:
        self._stage, self.ambient = stage, stage.ambient
        self._reloader = Reloader(stage.ambient.services)

    def catch_up(self, now: datetime) -> None:
        """Take in what the editor has saved, and do all that is due by `now`."""
        self._reloader.check()
        self._stage.run_before(now)
        self._stage.drain()


@contextmanager
def played(settings: Settings, now: datetime) -> Iterator[Demo]:
    """Of `settings` it takes only the zone and where to listen, so no key, file or database of the user is in reach."""
    script = read_script(HERE / "week.yaml")
    # Off the whole minute, as a poll that is due together with a cron trigger is run and not just counted.
    start = now.replace(second=0, microsecond=0) - script.scenario.for_ - timedelta(seconds=30)
    with tempfile.TemporaryDirectory(prefix="ambient-demo-") as directory:
        for name in ("triggers.yaml", "HEARTBEAT.md"):
            Path(directory, name).write_text(_dated(name, now), encoding="utf-8")
        note = Path(directory, "notes", "growth", "MEMORY.md")  # the stand-in for actions writes no file
        note.parent.mkdir(parents=True)
        note.write_text(_dated("MEMORY.md", now), encoding="utf-8")
        own = Settings.load({**script.scenario.env, "AMBIENT_TRIGGERS": f"{directory}/triggers.yaml"}, None)
        kept = {name: getattr(settings, name) for name in ("host", "port", "public_url")}
        own = own.model_copy(update={**kept, "timezone": settings.timezone or settings.machine_zone})
        with staged(load(own.triggers, own), own, start) as stage:
            model = _Cast(stage.db, stage.model, read_yaml(_dated("lines.yaml", now)).data)
            services = dataclasses.replace(stage.ambient.services, model=model)
            stage.ambient = dataclasses.replace(stage.ambient, services=services)
            stage.publish(first_start=False)
            stage.play(script, now)
            yield Demo(stage)


def _dated(name: str, now: datetime) -> str:
    days = {"in_two_days": 2, "in_a_month": 30}
    dates = {word: f"{now + timedelta(days=ahead):%Y-%m-%d}" for word, ahead in days.items()}
    dates["within_a_day"] = f"{now + timedelta(hours=20):%Y-%m-%dT%H:00}Z"
    return Template((HERE / name).read_text(encoding="utf-8")).safe_substitute(dates)


class _Cast:
    """Gives each trigger or kind of run its own lines, as the order of their runs depends on the hour of the start."""

    def __init__(self, db: Database, model: ScriptedModel, lines: dict[str, list[object]]) -> None:
        self._db, self._model = db, model
        self._lines = {part: deque(parse_spec(ScriptedAnswer, line) for line in own) for part, own in lines.items()}

    def create(self, request: Json) -> Json:
        asking = select(Run).join(Charge, col(Charge.run_id) == Run.id).where(Charge.status == Status.OPEN)
        with self._db.read() as session:
            run = session.exec(asking).one()
        has_nothing_new = finds_nothing(request) and isinstance(request["messages"][-1]["content"], str)
        if not has_nothing_new and (lines := self._lines.get(run.trigger or run.kind)):
            self._model.answers.append(lines.popleft())
        elif answer := self._improvised(run, request):
            self._model.answers.append(answer)
        return self._model.create(request)

    def _improvised(self, run: Run, request: Json) -> ScriptedAnswer | None:
        """None where the stand-in's own answer has no words: an all clear, or a plan with no steps."""
        if run.kind == RunKind.DRAFT:
            return ScriptedAnswer(json_={"summary": NO_MORE_LINES, "edits": []})
        if run.kind == RunKind.REFLECTION:
            return ScriptedAnswer(json_={"outcome": "resolved"})
        if "format" in request.get("output_config", {}) or finds_nothing(request):
            return None
        return ScriptedAnswer(text=NO_MORE_LINES)

    def count_tokens(self, request: Json) -> int:
        return self._model.count_tokens(request)
