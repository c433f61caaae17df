// Rules as a table that can be sorted and filtered.

class RulesView {
  constructor(rules) {
    this.rules = rules;
    const { confidences, errors, exactLifts, lifts, paths, weights } = rules;
    this.measures = [
      { title: "Cases", keys: weights, spell: (rule) => figure(weights[rule]) },
      !rules.hidesErrors && { title: "Errors", keys: errors, spell: (rule) => figure(errors[rule]) },
      confidences && { title: "Rule confidence", keys: confidences, spell: (rule) => percent(confidences[rule]) },
      lifts && { title: "Lift", keys: exactLifts, spell: (rule) => lifts[rule]?.toFixed(1) ?? "" },
    ].filter(Boolean);
    this.headings = [
      this.heading("Rule", "", (rule) => rule, 1),
      this.heading("If all of", "words", (rule) => paths[rule].length, 1),
      this.heading(this.outcomeTitle, "words", (rule) => this.outcomeKey(rule), this.outcomeDirection),
      ...this.measures.map(({ title, keys }) => this.heading(title, "", (rule) => keys[rule], -1)),
    ];
    this.headings[0].ariaSort = "ascending";
    this.order = range(paths.length);

    this.table = new Table("rules", this.headings, (rule) => this.row(rule));
    const fallback = "defaultLabel" in rules &&
      element("p", "rules-note", [element("span", "", "When no rule applies: "), className(rules.defaultLabel)]);
    this.parts = [this.table.frame, fallback];
  }

  get outcomeTitle() {
    return "Then";
  }

  outcomeKey(rule) {
    return this.rules.labels[rule];
  }

  get outcomeDirection() {
    return 1;
  }

  outcome(rule) {
    return className(this.rules.labels[rule]);
  }

  /** The classes for which the legend's filter keeps a rule. */
  concerns(rule) {
    return [this.rules.labels[rule]];
  }

  showRule(rule, summary) {
    showDetail(`Rule ${rule + 1}: `, this.rules, rule, this.rules.paths[rule], [summary]);
  }

  heading(title, kind, key, firstDirection) {
    const heading = element("th", kind, [element("button", "", title)]);
    heading.onclick = () => {
      const direction = { ascending: -1, descending: 1 }[heading.ariaSort] ?? firstDirection;
      for (const other of this.headings) other.ariaSort = null;
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
      this.order.sort((a, b) => direction * (key(a) - key(b)) || a - b);
      this.redraw();
    };
    return heading;
  }

  apply(filter) {
    const { paths, steps } = this.rules;
    this.stepMatches = filter.matches(steps);
    this.isWanted = (rule) =>
      this.concerns(rule).some((label) => filter.allows(label)) &&
      (!filter.query || paths[rule].some((step) => this.stepMatches[step]));
    this.redraw();
    return `${figure(this.table.items.length)} of ${counted(paths.length, "rule")}`;
  }

  redraw() {
    this.table.show(this.order.filter(this.isWanted));
  }

  unfold() {
    return this.table.unfold();
  }

  row(rule) {
    const { paths, steps } = this.rules;
    const conditions = paths[rule].map((step) => element("li", this.stepMatches[step] ? "found" : "", steps[step]));
    const figures = this.measures.map(({ spell }) => spell(rule));
    const row = element("tr", "", [
      element("td", "", [element("button", "", rule + 1)]),
      element("td", "words", [element("ul", "chips", conditions)]),
      element("td", "words", [this.outcome(rule)]),
      ...figures.map((text) => element("td", "measure", text)),
    ]);
    row.onclick = () => {
      const summary = this.measures.map(({ title }, place) => `${title} ${figures[place]}`).join(" · ");
      this.showRule(rule, element("p", "note", summary));
    };
    return row;
  }
}
