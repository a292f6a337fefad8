from bot.cli import terminal
from bot.cli.terminal import AsJson
from bot.config.schema import file_schema


def command(as_json: AsJson = False) -> None:
    """Print the JSON Schema of triggers.yaml, with the installed plug-ins, for an editor's completion and checks.

    Save it as triggers.schema.json, and start triggers.yaml with the line

    # yaml-language-server: $schema=triggers.schema.json
    """
    terminal.print_json(file_schema(terminal.warn))
