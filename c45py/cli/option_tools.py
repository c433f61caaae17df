"""How an option is declared, and what a command line gave for it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import click
from click.core import ParameterSource

from c45py.parameters import Parameters, Range

type Command = Callable[..., Any]
type Decorator = Callable[[Any], Any]


class Option(click.Option):
    """Refuses to be given twice with different values, where Click would keep the last.

    `echo` makes the option's line in the report from its value, if it has such a line.
    No report says that a private option was given.
    """

    def __init__(
        self,
        *names: Any,
        echo: str | Callable[[Any], str] = "",
        is_private: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(*names, **settings)
        self.echo, self.is_private = echo, is_private

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        multiple, self.multiple = self.multiple, True  # so that the parser keeps every value
        super().add_to_parser(parser, ctx)
        self.multiple = multiple

    def consume_value(
        self, ctx: click.Context, opts: Mapping[str, Any]
    ) -> tuple[Any, ParameterSource]:
        consume = super().consume_value
        if self.multiple or not isinstance(texts := opts.get(self.name), list):
            return consume(ctx, opts)
        given = [consume(ctx, {self.name: text}) for text in texts]
        if len({self.type_cast_value(ctx, value) for value, _ in given}) > 1:
            if self.secondary_opts:
                raise click.UsageError(
                    f"choose one of {self.opts[0]} and {self.secondary_opts[0]}."
                )
            values = " and ".join(dict.fromkeys(str(value) for value, _ in given))
            raise click.UsageError(f"{self.opts[0]} is given as {values}; it takes one value.")
        return given[0]


class Number(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


def option(*names: str, **settings: Any) -> Decorator:
    return click.option(*names, cls=Option, **settings)


def type_of(record: type[Parameters], name: str) -> click.ParamType[Any]:
    """Takes what the record allows for one of its fields."""
    allowed = record.allowed(name)
    if isinstance(allowed, Range):
        return (click.IntRange if allowed.is_whole else Number)(allowed.least, allowed.most)
    return click.Choice(allowed)


def parameter_option(record: type[Parameters], *names: str, **settings: Any) -> Decorator:
    """For the record's field that has the option's long name."""
    name = names[-1].removeprefix("--").replace("-", "_")
    default = getattr(record, name)
    return option(
        *names, type=type_of(record, name), default=default, show_default=True, **settings
    )


def flag(*names: str, **settings: Any) -> Decorator:
    return option(*names, is_flag=True, **settings)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def is_given(context: click.Context, name: str) -> bool:
    return context.get_parameter_source(name) is ParameterSource.COMMANDLINE


def spelling(context: click.Context, name: str) -> str:
    return next(p.opts[0] for p in context.command.params if p.name == name)


def given_options(context: click.Context) -> dict[str, Any]:
    private = {p.name for p in context.command.params if isinstance(p, Option) and p.is_private}
    return {n: v for n, v in context.params.items() if is_given(context, n) and n not in private}


def echoed_options(context: click.Context, omit: str = "") -> list[str]:
    """The report's line for each option given, except `omit`, in the order given."""
    echoes = {p.name: p.echo for p in context.command.params if isinstance(p, Option)}
    echoes.pop(omit, None)
    given = [(echoes.get(name), value) for name, value in given_options(context).items()]
    return [echo(value) if callable(echo) else echo.format(value) for echo, value in given if echo]
