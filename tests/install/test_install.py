"""The product as it is installed, in an empty folder outside the checkout.

By default a wheel is built, and put beside this environment's libraries. TEST_INSTALLED_AMBIENT names the command of
a whole installation to try instead: .ci/run makes one from the git URL.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest

from tests.paths import ROOT
from tests.processes.fleet import fleet  # noqa: F401
from tests.standins.slack import OWNER

INSTALLED = os.environ.get("TEST_INSTALLED_AMBIENT")
CARD = """
sources:
  queue: {type: http, url: "${WEB}/queues"}
actions:
  restart: {type: http, method: POST, url: "${WEB}/restart"}
triggers:
  - {name: backlog, type: threshold, watch: queue.depth > 5, message: Mail is full., propose: restart}
"""


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """From a source distribution, so that both are tried; and from a copy, so that the checkout stays clean."""
    source = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "bot", source / "bot", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    call(sys.executable, "-m", "build", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


@pytest.fixture
def installed(request, fleet, tmp_path_factory):  # noqa: F811
    """`ambient init` has run, and the keys are those of the stand-ins."""
    environ = fleet.configure(None).environ
    del environ["PYTHONPATH"]
    if INSTALLED:
        fleet.program = [INSTALLED]
    else:
        site = environ["PYTHONPATH"] = str(tmp_path_factory.mktemp("site"))
        options = ("--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check", "--target", site)
        call(sys.executable, "-m", "pip", "install", *options, request.getfixturevalue("wheel"))
        fleet.program = [f"{site}/bin/ambient"]
    call(*fleet.program, "init", cwd=fleet.directory, env=environ)
    return fleet


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = [path for path in (wheel.parent.parent / "bot").rglob("*") if path.is_file()]
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(wheel.parent.parent).as_posix() for path in files}


def test_init_and_run_do_the_main_job(installed):
    installed.model.queue("Nothing waits for you.")
    installed.web.statuspage()
    [bot] = installed.launch("bot")
    installed.until(lambda: installed.slack.messages(OWNER, containing="Nothing waits for you."))

    status, page = bot.get("/")
    assert (status, "morning_digest" in page) == (200, True)
    assets = set(re.findall(r'"(/static/[^"#]+)', page))
    assert assets
    assert {bot.get(path)[0] for path in assets} == {200}

    installed.web.route("/queues", [{"id": "mail", "depth": 9}])
    installed.web.route("/restart", text="restarted")
    installed.write(CARD)
    [card] = installed.until(lambda: installed.slack.delivery.links and installed.slack.messages(containing="is full"))
    installed.slack.react(OWNER, card)
    installed.until(lambda: installed.slack.messages(containing="restarted", thread_ts=card.ts))
    assert len(installed.web.requests_to("/restart")) == 1

    bot.process.send_signal(signal.SIGTERM)
    assert bot.process.wait(15) == 0
