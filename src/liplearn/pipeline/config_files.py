"""Reads a config file as Snakemake does, but names the file and the line of a fault."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from liplearn.errors import ConfigError


def read_config_file(file: Path) -> dict[str, Any]:
    def fault(line: int, problem: str) -> ConfigError:
        return ConfigError(f"{file}, line {line + 1}: {problem}.")

    try:
        text = file.read_text(encoding="utf-8")
        with suppress(ValueError):  # JSON, unlike YAML, may be indented with tabs
            json.loads(text)
            text = text.expandtabs()
        values = yaml.load(text, _Loader)
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start)
        raise fault(line, "this is not UTF-8. Save the file as UTF-8") from None
    except yaml.reader.ReaderError as error:
        problem = f"YAML forbids the character U+{error.character:04X}. Save plain text, as UTF-8"
        raise fault(text.count("\n", 0, error.position), problem) from None
    except yaml.MarkedYAMLError as error:
        start = error.context_mark
        context = f" ({error.context} on line {start.line + 1})" if start else ""
        line = error.problem_mark.line
        # Quoted, so that a tab or a non-breaking space shows.
        shown = "".join(f", in {each!r:.100}" for each in text.splitlines()[line : line + 1])
        raise fault(line, f"not valid YAML: {error.problem}{context}{shown}") from None
    if not isinstance(values, dict):
        raise fault(0, "a config is made of keys with values, such as `seed: 1`")
    for name, key in _repeated_keys(yaml.compose(text)):
        raise fault(key.start_mark.line, f"{name}: is set twice")
    return values


class _Loader(yaml.FullLoader):  # type: ignore[misc]
    def compose_node(self, parent: yaml.Node | None, index: object) -> object:
        event = self.peek_event()
        node = self.anchors.get(event.anchor) if isinstance(event, yaml.AliasEvent) else None
        if node and node.end_mark is None:
            problem = f"the alias *{event.anchor} stands inside the value that it names"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return super().compose_node(parent, index)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        try:
            return super().construct_object(node, deep)
        except ValueError as error:  # such as for the 30th of February
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from None


def _repeated_keys(node: yaml.Node, prefix: str = "") -> Iterator[tuple[str, yaml.Node]]:
    """YAML keeps the last of them without a word, which would drop a case."""
    if isinstance(node, yaml.MappingNode):
        keys = [key.value for key, _ in node.value]
        for position, (key, value) in enumerate(node.value):
            if key.value in keys[:position]:
                yield f"{prefix}{key.value}", key
            yield from _repeated_keys(value, f"{prefix}{key.value}.")
