import pytest

from bot.config.document import MAX_FILE_BYTES, FileError, read_json
from bot.config.yaml_reader import read_yaml


@pytest.mark.parametrize(
    "text",
    [
        "22:00",
        "7:00",
        "07:00",
        "on",
        "off",
        "no",
        "NO",
        "yes",
        "0.10",
        "1.10",
        ".nan",
        ".inf",
        "1e-2",
        "007",
        "0x1F",
        "1_000",
        "1700000000.000100",
        "2027-01-04",
    ],
)
def test_what_yaml_would_turn_into_something_else_stays_as_typed(text):
    assert read_yaml(f"key: {text}").data == {"key": text}


def test_plain_numbers_booleans_and_null_keep_their_types():
    assert read_yaml("[1, -2, 0.5, true, FALSE, null, ~, '1']").data == [1, -2, 0.5, True, False, None, None, "1"]


def test_keys_are_always_text():
    assert read_yaml("{on: a, 1: b, true: c, null: d}").data == {"on": "a", "1": "b", "true": "c", "null": "d"}


def test_a_number_in_a_request_body_is_a_number():
    assert read_yaml("json: {price: 0.50, zip: 01234}").data == {"json": {"price": 0.5, "zip": "01234"}}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_byte_order_mark_and_line_endings_change_nothing(ending):
    document = read_yaml("\ufeffa: |\n  x\n  y\nb: 1\n".replace("\n", ending))
    assert document.data == {"a": "x\ny\n", "b": 1}
    assert document.line_of(("b",)) == 4


def test_a_line_is_found_in_either_spelling_or_as_near_as_there_is():
    document = read_yaml("- a: 1\n- name: x\n  active_hours:\n    start: 1\n    end: 2\n")
    assert document.line_of((1, "activeHours", "end")) == 5
    assert document.line_of((1, "missing")) == 2


def test_merged_keys_give_way_to_written_ones():
    document = read_yaml("base: &b {x: 1, y: 2}\nmore: &m {z: 3, x: 9}\nit:\n  y: 5\n  <<: [*b, *m]\n")
    assert (document.data["it"], document.faults) == ({"x": 1, "y": 5, "z": 3}, [])


def test_document_markers_around_one_document_are_fine():
    assert read_yaml("---\na: 1\n---\n").data == read_yaml("---\na: 1\n...\n").data == {"a": 1}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a: 2", "'a' is repeated; it is already on line 1"),
        ("channel: #ops", "put the value in quotes"),
        ("prompt: Tell #ops about it", "would cut 'prompt' short"),
        ("prompt: Ünïcödé 🎉 in #ops", "would cut 'prompt' short"),
        ("message: {{ item.name }}", "must be in quotes"),
        ("prompt: !important news", "starts with !"),
        ("prompt: !!python/object/apply:os.getcwd []", "tags are not supported"),
        ('prompt: "a\\0b"', "no character"),
    ],
)
def test_what_would_be_lost_silently_is_a_fault(line, cause):
    fault = read_yaml(f"a: 1\n{line}\nz: 1\n").faults[0]
    assert fault.line == 2
    assert cause in fault.message


def test_a_no_break_space_in_text_is_text():
    assert read_yaml("a: |\n  Note:\xa0x\nb: 5\xa0€\n").data == {"a": "Note:\xa0x\n", "b": "5\xa0€"}


def test_comments_are_comments():
    document = read_yaml("prompt: Hello # why\nevery: 5m #fast\nmore: #note\n  a: issue#12\n")
    assert (document.data, document.faults) == ({"prompt": "Hello", "every": "5m", "more": {"a": "issue#12"}}, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("  schedule: */5 * * * *", "starts with * must be in quotes"),
        ("  schedule: * * * * *", "starts with * must be in quotes"),
        ("  schedule: @daily", "starts with @ must be in quotes"),
        ("  prompt: *bold*", "starts with * must be in quotes"),
        ("  prompt: {founder} wants news", "starts with { must be in quotes"),
        ("  prompt: Note: be brief", "holds ': ' must be in quotes"),
        ("  prompt: 'it's here'", "a quote inside"),
        ('  prompt: "never closed', "never closes"),
        ('  path: "C:\\Users\\me"', "backslash"),
        ("  sources: [a, b", "never closes"),
        ("\tevery: 5m", "not tabs"),
        ("\xa0\xa0every: 5m", "no-break spaces"),
        ("  every:\xa05m", "no-break spaces"),
        ("```", "remove the ```"),
        ("    every: 5m", "not indented like"),
        (" every: 5m", "not indented like"),
        ("  every:5m", "space after the colon"),
        ("  prompt: a\x07b", "U+0007"),
    ],
)
def test_broken_yaml_names_the_line_and_the_mend(line, cause):
    with pytest.raises(FileError) as error:
        read_yaml(f"- name: a\n{line}\n  type: cron\n")
    assert (error.value.line, cause in str(error.value)) == (2, True), str(error.value)


def test_a_second_document_is_refused_rather_than_dropped():
    with pytest.raises(FileError, match="second document"):
        read_yaml("- a\n---\n- b\n")


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(100))


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_yaml, LAUGHS, "aliases stand for more than the limit"),
        (read_yaml, TOWER, "nested deeper"),
        (read_yaml, "a: &a [*a]", "no finished &anchor"),
        (read_yaml, "[" * 100_000, "nested deeper"),
        (read_yaml, "- " * 100_000, "nested deeper"),
        (read_yaml, "#" * (MAX_FILE_BYTES + 1), "limit of 8 MB"),
        (read_json, "[" * 100_000, "nested deeper"),
        (read_json, "[" * 40 + "]" * 40, "nested deeper"),
        (read_json, "1" * 10_000, "too long"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:16],
)
def test_past_a_limit_a_file_is_refused(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)
