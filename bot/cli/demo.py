import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.environment import load_settings
from bot.clock import SystemClock
from bot.web.demo.week import played
from bot.web.server import WebServer

STEP_SECONDS = 0.5


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="Where to listen. 0 is any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the link, when run in a terminal.")] = True,
) -> None:
    """Open the dashboard on a simulated week. It needs no key, sends nothing and leaves nothing behind."""
    settings, clock = load_settings().model_copy(update={"port": port}), SystemClock()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    terminal.say("Playing a made-up week on a virtual clock…")
    with suppress(KeyboardInterrupt), played(settings, clock.now()) as demo:
        server = WebServer(demo.ambient, healthy=lambda: None, demo=True)
        server.start()
        try:
            terminal.say(f"The demo is at {server.link}", "bold")
            terminal.say("Approve the card, wake a trigger or edit the files: none of it is real. Ctrl-C ends it.")
            if browser and sys.stdout.isatty():
                threading.Thread(target=webbrowser.open, args=(server.link,), daemon=True).start()
            while True:
                demo.catch_up(clock.now())
                time.sleep(STEP_SECONDS)
        finally:
            server.stop()
    terminal.say("Stopped.")
