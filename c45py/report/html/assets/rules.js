// Rules as a table that can be sorted and searched.

class RulesView {
  constructor(rules) {
    this.rules = rules;
    const { confidences, errors, labels, lifts, paths, weights } = rules;
    this.measures = [
      { title: "Cases", key: (rule) => weights[rule], spell: figure },
      { title: "Errors", key: (rule) => errors[rule], spell: figure },
      { title: "Confidence", key: (rule) => confidences[rule], spell: percent },
      lifts && { title: "Lift", key: (rule) => lifts[rule], spell: (lift) => lift?.toFixed(1) ?? "" },
    ].filter(Boolean);
    this.headings = [
      this.heading("Rule", "", (rule) => rule, 1),
      this.heading("If all of", "words", (rule) => paths[rule].length, 1),
      this.heading("Then", "words", (rule) => labels[rule], 1),
      ...this.measures.map(({ title, key }) => this.heading(title, "", key, -1)),
    ];
    this.headings[0].ariaSort = "ascending";
    this.order = range(paths.length);

    const body = element("tbody");
    this.pager = new Pager(body, (rule) => this.row(rule));
    const fallback = "defaultLabel" in rules &&
      element("p", "rules-note", [element("span", "", "When no rule applies: "), className(rules.defaultLabel)]);
    this.parts = [scrollingTable("rules", this.headings, body), this.pager.button, fallback];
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

  search(query) {
    const { labels, paths, steps } = this.rules;
    const finds = finder(query);
    this.stepMatches = steps.map(finds);
    this.isWanted = (rule) =>
      !query.trim() || finds(data.classes[labels[rule]]) || paths[rule].some((step) => this.stepMatches[step]);
    this.redraw();
    return `${figure(this.pager.items.length)} of ${counted(paths.length, "rule")}`;
  }

  redraw() {
    this.pager.show(this.order.filter(this.isWanted));
  }

  row(rule) {
    const { labels, paths, steps } = this.rules;
    const conditions = paths[rule].map((step) => element("li", this.stepMatches[step] ? "found" : "", steps[step]));
    const figures = this.measures.map(({ key, spell }) => spell(key(rule)));
    const row = element("tr", "", [
      element("td", "", [element("button", "", rule + 1)]),
      element("td", "words", [element("ul", "chips", conditions)]),
      element("td", "words", [className(labels[rule])]),
      ...figures.map((text) => element("td", "", text)),
    ]);
    row.onclick = () => {
      const summary = this.measures.map(({ title }, place) => `${title} ${figures[place]}`).join(" · ");
      showDetail(`Rule ${rule + 1}`, this.rules, paths[rule], labels[rule], element("p", "note", summary));
    };
    return row;
  }
}
