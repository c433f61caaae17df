// Naive Bayes as one table, with a column for each class.

class BayesView {
  constructor({ rows }) {
    this.rows = rows;
    const headings = [
      ...["Attribute", "Value"].map((title) => element("th", "words", title)),
      ...data.classes.map((name) => element("th", "", name)),
    ];
    this.table = new Table("bayes", headings, (row) => this.row(row));
    this.parts = [this.table.frame];
  }

  apply(filter) {
    const wanted = this.rows.filter(([name, value]) => !filter.query || filter.matches([name, value]).includes(true));
    // An attribute is named only on its first row.
    this.table.show(wanted.map(([name, ...rest], place) => [name === wanted[place - 1]?.[0] ? "" : name, ...rest]));
    return counted(wanted.length, "match", "matches");
  }

  unfold() {
    return this.table.unfold();
  }

  row([name, value, figures]) {
    const cells = figures.map((each) => {
      if (typeof each === "string") return element("td", "", each);
      const cell = element("td", "right", percent(each));
      cell.style.setProperty("--heat", each);
      return cell;
    });
    return element("tr", "", [element("th", "words", name), element("th", "words", value), ...cells]);
  }
}
