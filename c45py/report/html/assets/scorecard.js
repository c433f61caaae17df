// A scorecard as a table of rules that give points instead of a class.

function pointsList(awards) {
  const items = awards.map(([label, points]) =>
    element("li", "", [element("b", "", `${points > 0 ? "+" : "−"}${Math.abs(points)} `), className(label)]));
  return element("ul", "points", items.length ? items : [element("li", "", [element("b", "", "0")])]);
}

class ScorecardView extends RulesView {
  constructor(card) {
    super(card);
    this.parts.unshift(element("div", "start", [element("span", "", "Every case starts with"), pointsList(card.start)]));
  }

  get outcomeTitle() {
    return "Points";
  }

  /** Of two classes only one gets points, so their sign says which is favoured. */
  outcomeKey(rule) {
    const amounts = this.rules.points[rule].map(([, points]) => points);
    return data.classes.length === 2 ? amounts[0] : Math.max(...amounts.map(Math.abs));
  }

  get outcomeDirection() {
    return -1;
  }

  outcome(rule) {
    return pointsList(this.rules.points[rule]);
  }

  concerns(rule) {
    return data.classes.length === 2 ? super.concerns(rule) : this.rules.points[rule].map(([label]) => label);
  }

  showRule(rule, summary) {
    const { paths } = this.rules;
    showDetail(`Rule ${rule + 1} favours `, this.rules, rule, paths[rule], [this.outcome(rule), summary]);
  }
}
