"""A stand-in for a mail server, on loopback. It speaks just enough SMTP, with TLS and AUTH PLAIN."""

import base64
import socketserver
import threading
from contextlib import suppress
from email import message_from_bytes, policy

from tests.standins.loopback import Fault


class MailServer(socketserver.ThreadingTCPServer):
    """`refuse` maps the start of a command to its answer; "." is the end of the data.

    None drops the connection, and a Fault trickles an answer that never ends.
    """

    daemon_threads = True

    def __init__(self, tls=None, *, implicit=False):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port = self.server_address[1]
        self.tls, self.implicit = tls, implicit
        self.refuse = {}
        self.logins = []  # (user, password, over TLS?)
        self.mails = []  # (recipients, message)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        self.secure, self.recipients = False, []
        self.lines = self.request.makefile("rb")
        with suppress(OSError):
            if self.server.implicit:
                self.encrypt()
            answer = "220 stand-in"
            while answer:
                if isinstance(answer, Fault):
                    answer.drip(self.request, b"250 ")
                    break
                self.request.sendall(f"{answer}\r\n".encode())
                if answer == "220 go ahead":
                    self.encrypt()
                answer = self.answer(self.lines.readline().decode().strip())
        self.lines.close()
        self.request.close()

    def encrypt(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.lines, self.secure = self.request.makefile("rb"), True

    def answer(self, line):
        for start, answer in self.server.refuse.items():
            if line.lower().startswith(start.lower()):
                return answer
        verb = line.partition(" ")[0].upper()
        if verb == "EHLO":
            return "250-stand-in\r\n" + ("250-STARTTLS\r\n" if self.server.tls else "") + "250 AUTH PLAIN"
        if verb == "AUTH":
            _, user, password = base64.b64decode(line.split()[2]).decode().split("\0")
            self.server.logins.append((user, password, self.secure))
            return "235 welcome"
        if verb == "RCPT":
            self.recipients.append(line[line.index("<") + 1 : line.rindex(">")])
        if verb == "DATA":
            return self.take_mail()
        return {"STARTTLS": "220 go ahead", "QUIT": "221 bye", "": None}.get(verb, "250 ok")

    def take_mail(self):
        self.request.sendall(b"354 go on\r\n")
        data = b""
        for line in self.lines:
            if line == b".\r\n":
                message = message_from_bytes(data.replace(b"\r\n", b"\n"), policy=policy.default)
                self.server.mails.append((self.recipients, message))
                return self.server.refuse.get(".", "250 queued")
            data += line.removeprefix(b".")
        return None
