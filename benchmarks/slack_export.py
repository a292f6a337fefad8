"""`ambient simulate --slack-export` on generated exports of 20,000 messages in 40 channels."""

import json
import tempfile
import time
from pathlib import Path

import bot
from benchmarks.figures import show
from tests.simulation.made_export import make

MAX_SECONDS, MESSAGES_A_CALL = 120, 25
SHAPES = {
    "4 months": {},
    "a year": {"days": 365},
    "4 months, 60% of questions ignored": {"ignored": 0.6},
}


def main():
    for label, shape in SHAPES.items():
        made = make(**shape)
        with tempfile.TemporaryDirectory() as directory:
            export, file = made.write(Path(directory, "export.zip")), Path(directory, "triggers.yaml")
            entry = {"name": "unanswered", "type": "listen", "channels": [f"#{name}" for name in made.channels]}
            file.write_text(json.dumps({"triggers": [entry]}), encoding="utf-8")
            began = time.process_time()
            played = bot.simulate(file, slack_export=export, environ={"AMBIENT_TIMEZONE": "UTC"})
            seconds = time.process_time() - began
        calls, selected = played["model_calls"], len(played["selected"])
        print(f"{label}: {made.messages:,} messages, {made.questions:,} questions, {selected:,} selected")
        show("  Processor time", f"{seconds:.0f} s", "", f"under {MAX_SECONDS} s", seconds < MAX_SECONDS)
        most = made.messages // MESSAGES_A_CALL
        show("  Model calls", f"{calls:,}", "", f"at most {most:,}", calls <= most)
        show("  Cost of judging", f"${played['cost_usd']:.2f}")
