// Naive Bayes as one table, with a column for each class.

class BayesView {
  constructor({ rows }) {
    this.rows = rows;
    const body = element("tbody");
    this.pager = new Pager(body, (row) => this.row(row));
    const headings = [
      ...["Attribute", "Value"].map((title) => element("th", "words", title)),
      ...data.classes.map((name) => element("th", "", name)),
    ];
    this.parts = [scrollingTable("bayes", headings, body), this.pager.button];
  }

  search(query) {
    const finds = finder(query);
    const wanted = this.rows.filter(([name, value]) => !query.trim() || finds(name) || finds(value));
    // An attribute is named only on its first row.
    this.pager.show(wanted.map(([name, ...rest], place) => [name === wanted[place - 1]?.[0] ? "" : name, ...rest]));
    return counted(wanted.length, "match", "matches");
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
