import re


def words_of(prompt):
    """The lines of a prompt, without their times."""
    return [line for line in re.sub(r"\[\w{3} [\d-]{10} \d\d:\d\d\] ", "", prompt).splitlines() if line]
