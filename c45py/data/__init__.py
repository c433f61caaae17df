"""Reading an application: the .names grammar, formulas, cases and costs."""
