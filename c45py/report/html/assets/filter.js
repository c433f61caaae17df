// What the reader has asked to see: some text in the search box, and some classes in the legend.

class Filter {
  constructor(onChange) {
    this.labels = new Set();
    this.onChange = onChange;
    byId("search").oninput = onChange;
    byId("legend")?.append(...range(data.classes.length).map((label) => this.button(label)));
  }

  button(label) {
    const button = element("button", "", [className(label)]);
    button.ariaPressed = false;
    button.onclick = () => {
      if (!this.labels.delete(label)) this.labels.add(label);
      button.ariaPressed = this.labels.has(label);
      this.onChange();
    };
    return button;
  }

  get query() {
    return byId("search").value.trim().toLowerCase();
  }

  get isActive() {
    return this.query !== "" || this.labels.size > 0;
  }

  /** Whether each text contains the query, in any letter case. None does if there is no query. */
  matches(texts) {
    const { query } = this;
    return texts.map((text) => query !== "" && text.toLowerCase().includes(query));
  }

  allows(label) {
    return !this.labels.size || this.labels.has(label);
  }
}
