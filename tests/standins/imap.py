"""A stand-in IMAP server with one mailbox. Like a real one, it marks a mail as read when its body is fetched."""

import re
import socketserver
import threading
from dataclasses import dataclass, field
from datetime import datetime

USER, PASSWORD = "me@example.com", 'pass "word" 1'


@dataclass
class Mail:
    uid: int
    raw: bytes
    received: datetime
    flags: set = field(default_factory=set)


class ImapServer(socketserver.ThreadingTCPServer):
    """Plain text only. `commands` logs what clients sent."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.port = self.server_address[1]
        self.mails, self.commands = [], []
        self.folder, self.validity = "INBOX", 1
        self.drop_at = None  # a word of the command at which the connection is closed
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def source(self):
        place = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        return {"type": "imap", **place, "user": USER, "password": PASSWORD}

    def add(self, raw, received, *flags):
        raw = raw.encode() if isinstance(raw, str) else raw
        self.mails.append(Mail(len(self.mails) + 1, raw.replace(b"\n", b"\r\n"), received, set(flags)))
        return self.mails[-1]


class _Session(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True
    writable = False

    def handle(self):
        self.say("* OK stand-in ready")
        for line in self.rfile:
            tag, _, command = line.decode().strip().partition(" ")
            self.server.commands.append(command)
            if self.server.drop_at and self.server.drop_at in command:
                return
            verb, _, rest = command.removeprefix("UID ").partition(" ")
            self.say(f"{tag} {getattr(self, verb.lower())(rest) or 'OK done'}")

    def say(self, line):
        self.wfile.write(line.encode() + b"\r\n")

    def capability(self, _):
        self.say("* CAPABILITY IMAP4rev1")

    def login(self, rest):
        given = [re.sub(r"\\(.)", r"\1", word) for word in re.findall(r'"((?:\\.|[^"\\])*)"', rest)]
        return None if given == [USER, PASSWORD] else "NO [AUTHENTICATIONFAILED] Invalid credentials"

    def logout(self, _):
        self.say("* BYE")

    def examine(self, rest):
        if rest.strip('"') != self.server.folder:
            return "NO Unknown mailbox"
        self.say(f"* {len(self.server.mails)} EXISTS\r\n* OK [UIDVALIDITY {self.server.validity}]")
        return None

    def select(self, rest):
        self.writable = True
        return self.examine(rest)

    def search(self, rest):
        since = datetime.strptime(re.search(r"SINCE (\S+)", rest)[1] + "Z", "%d-%b-%Y%z")
        unwanted = {f"\\{word[2:].title()}" for word in rest.split() if word.startswith("UN")}
        found = [mail for mail in self.server.mails if mail.received >= since and not mail.flags & unwanted]
        self.say(" ".join(["* SEARCH", *(str(mail.uid) for mail in found)]))

    def fetch(self, rest):
        uids = set(map(int, rest.split()[0].split(",")))
        for number, mail in enumerate(self.server.mails, 1):
            if mail.uid not in uids:
                continue
            if "BODY" not in rest:
                self.say(f"* {number} FETCH (UID {mail.uid} FLAGS ({' '.join(mail.flags)}))")
                continue
            if self.writable and "PEEK" not in rest:
                mail.flags.add("\\Seen")
            raw = mail.raw[: int(re.search(r"<0\.(\d+)>", rest)[1])]
            self.say(f'* {number} FETCH (INTERNALDATE "{mail.received:%e-%b-%Y %H:%M:%S %z}" BODY[]<0> {{{len(raw)}}}')
            self.wfile.write(raw)
            self.say(f" UID {mail.uid})")
