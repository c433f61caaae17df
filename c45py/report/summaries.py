"""The tables that sum up a cross-validation, and several."""

from collections.abc import Iterator

from c45py.evaluate.cross_validation import Figures, Repeats, Summary
from c45py.report.tables import headings


def fold_table(summary: Summary, unit: str) -> Iterator[str]:
    def errors(figures: Figures) -> str:
        cost = "" if figures.mean_cost is None else f"{figures.mean_cost:7.2f}"
        return f" {figures.error_percent:10.1f}%{cost}\n"

    title, rule, columns = headings(unit, summary.mean.mean_cost is not None)
    yield f"Fold\t{title}\n----\t{rule}\n\t{columns}\n\n"
    for number, row in enumerate(summary.rows, 1):
        yield f"{number:4}\t{'     *' if row.size is None else f' {row.size:5g}'}{errors(row)}"
    yield "\n"
    for name, row in (("Mean", summary.mean), ("SE", summary.standard_error)):
        yield f"  {name}\t{' ' * 6 if row.size is None else f'{row.size:6.1f}'}{errors(row)}"


def repeat_table(repeats: Repeats) -> Iterator[str]:
    def line(label: str, figures: Figures, no_size: str) -> str:
        size = no_size.rjust(8) if figures.size is None else f"{figures.size:8.1f}"
        cost = "" if figures.mean_cost is None else f"{figures.mean_cost:5.2f}  "
        return f"\t{label:6}{size}     {figures.error_percent:4.1f}%  {cost}\n"

    summary = repeats.summary
    with_costs = summary.mean.mean_cost is not None
    title, rule, _ = headings(repeats.unit, with_costs)
    if repeats.unit == "rules":
        columns = "      No    Errors" + "   Cost" * with_costs
    else:
        columns = "    Size    Errors" + "   Cost" * with_costs + "  "
        title = " " + title[:-1] if with_costs else title
    yield f"\n\t{'XVal' if repeats.n_repeats > 1 else 'Fold'}  {title}\n\t----  {rule}\n"
    yield f"\t      {columns}\n\n"
    yield from (line(f"{number:3}", row, "*") for number, row in enumerate(summary.rows, 1))
    yield "\n" + line("Mean", summary.mean, "") + line("SE", summary.standard_error, "")
    yield "\n\t95% interval for the errors: {:.1f}% to {:.1f}%\n".format(*repeats.interval)
