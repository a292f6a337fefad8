"""What Ambient is measured beside: Bolt, and plain APScheduler with its SQLAlchemy job store on SQLite.

A job asks the model and posts. It keeps no ledger, outbox or record, so a crash loses it.
Each line of standard input is a JSON list of times, and becomes a job for each.
"""

import json
import os
import sys
import urllib.request
from datetime import UTC, datetime
from functools import cache

from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler

app = App(token=os.environ["SLACK_BOT_TOKEN"])
scheduler = BackgroundScheduler(
    jobstores={"default": SQLAlchemyJobStore("sqlite:///jobs.db")}, job_defaults={"misfire_grace_time": None}
)


@cache
def model():
    import anthropic

    return anthropic.Anthropic()


def speak(number):
    prompt = [{"role": "user", "content": f"Say t{number}."}]
    answer = model().messages.create(model="claude-haiku-5-5", max_tokens=1024, messages=prompt)
    app.client.chat_postMessage(channel=os.environ["CHANNEL"], text=answer.content[-1].text)


def act():
    urllib.request.urlopen(f"{os.environ['WEB']}/act", b"").close()


@app.event("reaction_added")
def approved():
    scheduler.add_job(act)


@app.event("message")
def ignored():
    pass


def main():
    scheduler.start()
    SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).connect()
    print("ready", flush=True)
    for line in sys.stdin:
        scheduler.pause()
        for number, time in enumerate(json.loads(line)):
            scheduler.add_job(speak, "date", [number], run_date=datetime.fromtimestamp(time, UTC))
        print("added", flush=True)
        scheduler.resume()


if __name__ == "__main__":
    main()
