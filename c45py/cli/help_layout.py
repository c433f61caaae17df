"""Headings for the commands that have too many options for one list."""

import click

# By each option's first name. A heading is shown only if the command has one of its options.
HEADINGS = {
    "Input": "-f -e --lenient --rounded-division",
    "Models to compare": "--all --try",
    "Kind of classifier": "--learner -r --max-leaves --max-rules -b -t",
    "Trees and rules": "-m -c -g -s -p -u",
    "Naive Bayes and fuzzy trees": "--discretise --sets --depth",
    "Rare classes and probabilities": "--balance --calibrate",
    "Choosing attributes": "-w --select --method --keep --search --direction"
    " --no-locally-predictive --separate-unknowns --criterion --three-states",
    "Samples and testing": "-S -X --repeats --runs --train -I --group --require --positive",
    "Output": "-o --json --csv --html --html-cases --model --write --force",
    "Running": "--threads --scheduler --version -h",
}
HEADING_OF = {name: heading for heading, names in HEADINGS.items() for name in names.split()}


class CommandWithHeadings(click.Command):
    def sections(self, context: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Each heading's options and their help."""
        sections: dict[str, list[tuple[str, str]]] = {}
        order = list(HEADING_OF)
        for option in sorted(self.params, key=lambda option: order.index(option.opts[0])):
            if record := option.get_help_record(context):
                sections.setdefault(HEADING_OF[option.opts[0]], []).append(record)
        return sections

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, records in self.sections(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)
