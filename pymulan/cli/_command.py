"""What every command does between reading its options and starting work."""

from typing import Any, NamedTuple

from typer.core import TyperCommand

from .. import _util


class Caller(NamedTuple):
    is_shell: bool  # and so the process is ours, not that of a program that calls `main`


class Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        if ctx.obj.is_shell:
            _util.load_libraries_for_good()
        return super().invoke(ctx)
