"""The `email` action: one plain-text message over SMTP, to all of its recipients or to none."""

import re
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from bot.actions.params import Context, excerpt, fill, one_line
from bot.actions.result import ActionError, Result
from bot.config.actions import EmailAction
from bot.config.secrets import variable_names
from bot.config.templates import render

_POLICY = policy.SMTP.clone(cte_type="7bit")
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]+)>?")


@dataclass(frozen=True)
class Mail:
    spec: EmailAction = field(repr=False)
    headers: dict[str, str]
    body: str

    @classmethod
    def of(cls, spec: EmailAction, context: Context) -> "Mail":
        headers = {
            "From": _people([spec.from_], context),
            "To": _people(spec.to, context),
            "Cc": _people(spec.cc, context),
            "Subject": _header(render(spec.subject, context)),
            "In-Reply-To": _message_id(_header(render(spec.in_reply_to or "", context))),
        }
        if not headers["To"]:
            raise ActionError("the mail has no recipient")
        return cls(spec, {name: value for name, value in headers.items() if value}, render(spec.body, context))

    def show(self) -> str:
        head = "\n".join(f"{name}: {value}" for name, value in self.headers.items())
        return f"Mail through {self.spec.host}:{self.spec.port}\n{head}\n\n{self.body}"

    def _message(self) -> EmailMessage:
        message = EmailMessage(_POLICY)
        for name in ("From", "To", "Cc"):
            if name in self.headers:
                message[name] = _addresses(self.headers[name])
        message["Subject"] = self.headers.get("Subject", "")
        if answered := self.headers.get("In-Reply-To"):
            message["In-Reply-To"] = message["References"] = answered
        message["Date"] = formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=message["From"].addresses[0].domain)
        message.set_content(self.body)
        return message

    def perform(self) -> Result:
        message = self._message()
        recipients = [each.addr_spec for name in ("To", "Cc") if name in message for each in message[name].addresses]
        try:
            with closing(self._connect()) as server:
                self._greet(server)
                _accepted(server.mail(message["From"].addresses[0].addr_spec), "the sender")
                for recipient in recipients:
                    _accepted(server.rcpt(recipient), recipient)
                return _hand_over(server, message, recipients)
        except smtplib.SMTPResponseException as error:
            return Result(False, f"Nothing was sent: the server answered {_reply(error.smtp_code, error.smtp_error)}")
        except (OSError, ValueError) as error:  # SMTP's and TLS's errors are among these
            return Result(False, f"Nothing was sent: {error}")

    def _connect(self) -> smtplib.SMTP:
        host, port, timeout = self.spec.host, self.spec.port, self.spec.timeout.total_seconds()
        if self.spec.security == "ssl":
            return smtplib.SMTP_SSL(host, port, timeout=timeout, context=ssl.create_default_context())
        return smtplib.SMTP(host, port, timeout=timeout)

    def _greet(self, server: smtplib.SMTP) -> None:
        if self.spec.security == "starttls":
            server.starttls(context=ssl.create_default_context())
        server.ehlo_or_helo_if_needed()
        if self.spec.user:
            server.login(self.spec.user, self.spec.password or "")


def _hand_over(server: smtplib.SMTP, message: EmailMessage, recipients: list[str]) -> Result:
    """The one step whose answer, if it is lost, leaves the mail's fate unknown."""
    try:
        reply = server.data(message.as_bytes(policy=_POLICY.clone(max_line_length=998)))
    except smtplib.SMTPResponseException:
        raise
    except OSError as error:
        return Result(False, f"The server did not confirm the mail: {error}", unknown=True)
    _accepted(reply, "the mail")
    with suppress(OSError):
        server.quit()
    return Result(True, f"Sent to {', '.join(recipients)}")


def _accepted(reply: tuple[int, bytes], what: str) -> None:
    if reply[0] not in (250, 251):
        raise smtplib.SMTPException(f"the server refused {what}: {_reply(*reply)}")


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def _header(value: str) -> str:
    if re.search(r"=\?[^?\s]*\?[bq]\?", value, re.I):
        raise ActionError(f"{excerpt(value)} holds a MIME encoded word, so the mail would not read as the card does")
    return one_line(value)


def _message_id(text: str) -> str:
    found = _MESSAGE_ID.fullmatch(text)
    if text and not found:
        raise ActionError(f"{excerpt(text)} is not a message id")
    return f"<{found[1]}>" if found else ""


def _people(entries: list[str], context: Context) -> str:
    people = []
    for entry in entries:
        if text := _header(fill(entry, context, _one_recipient)).strip(", "):
            if not variable_names(entry):  # else this is for the card, and it is checked once they are filled in
                _addresses(text)
            people.append(text)
    return ", ".join(people)


def _one_recipient(_before: str, value: str) -> str:
    if re.search(r"[,;:]", value) and len(_addresses(one_line(value))) != 1:
        raise ActionError(f"{excerpt(value)} is more than one address; a param can name only one recipient")
    return value


def _addresses(text: str) -> list[Address]:
    wrong = ActionError(f"{excerpt(text)} is not a mail address such as ada@example.com or Ada <ada@example.com>")
    try:
        header = policy.default.header_factory("To", text)
        found = [
            Address(each.display_name, each.username, each.domain.encode("idna").decode()) for each in header.addresses
        ]
    except Exception:  # the parser raises many kinds of error on malformed text
        raise wrong from None
    flaws = [defect for defect in header.defects if "period in 'phrase'" not in str(defect)]  # as in Ada K. Lovelace
    if flaws or not found or not all(each.username and each.domain for each in found):
        raise wrong
    return found
