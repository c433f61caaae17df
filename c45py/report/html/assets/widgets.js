// What the views share. Users' text enters the page only here, and only as text.

const PALETTE_SIZE = 10;
const GOLDEN_ANGLE = 137.5;
const PAGE_ROWS = 200;
const MOST_ROWS_ON_PAPER = 5000; // over a hundred sheets
const MOST_COLUMNS_ON_PAPER = 12;

const byId = (id) => document.getElementById(id);
const range = (length) => Array.from({ length }, (_, index) => index);
const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const percent = (share, decimals = 1) => `${(100 * share).toFixed(decimals)}%`;
const counted = (count, one, many = `${one}s`) => `${figure(count)} ${figure(count) === "1" ? one : many}`;

/** `content` is some text, or a list of elements in which false ones are skipped. */
function element(tag, className = "", content = []) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (Array.isArray(content)) made.append(...content.filter(Boolean));
  else made.textContent = content;
  return made;
}

function classColour(label) {
  if (label < PALETTE_SIZE) return `var(--class-${label})`;
  return `oklch(${[0.55, 0.68, 0.8][label % 3]} 0.12 ${(label * GOLDEN_ANGLE) % 360})`;
}

function coloured(made, label) {
  made.style.setProperty("--colour", classColour(label));
  return made;
}

function className(label) {
  const parts = [element("i", "dot"), element("span", "", data.classes[label])];
  return coloured(element("span", "class-name", parts), label);
}

const chips = (texts) => element("ul", "chips", texts.map((text) => element("li", "", text)));

/** Draws only the first of a long list of items, and more when its button is pressed. */
class Pager {
  constructor(parent, draw) {
    this.parent = parent;
    this.draw = draw;
    this.button = element("button", "more");
    this.button.onclick = () => this.reach(parent.childElementCount + PAGE_ROWS);
    this.omission = element("p", "omission");
    this.foot = element("div", "", [this.button, this.omission]);
  }

  show(items, atLeast = 0) {
    this.items = items;
    this.parent.replaceChildren();
    this.reach(Math.max(PAGE_ROWS, atLeast));
  }

  reach(count) {
    for (const item of this.items.slice(this.parent.childElementCount, count)) {
      this.parent.append(this.draw(item));
    }
    const left = this.items.length - this.parent.childElementCount;
    this.foot.hidden = left === 0;
    this.button.textContent = `Show more (${figure(left)} left)`;
    this.omission.textContent = `Not printed: ${counted(left, "more row")}.`;
  }

  /** Draws the rest for paper, and returns the function that undoes it. */
  unfold() {
    const drawn = this.parent.childElementCount;
    this.reach(MOST_ROWS_ON_PAPER);
    return () => {
      for (const row of [...this.parent.children].slice(drawn)) row.remove();
      this.reach(drawn);
    };
  }
}

/** Each cell carries its column's title, to show where a row cannot stay on one line. */
class Table extends Pager {
  constructor(kind, headings, drawRow) {
    super(element("tbody"), (item) => {
      const row = drawRow(item);
      headings.forEach((heading, place) => (row.children[place].dataset.title = heading.textContent));
      return row;
    });
    const table = element("table", kind, [element("thead", "", [element("tr", "", headings)]), this.parent]);
    table.classList.toggle("wide", headings.length > MOST_COLUMNS_ON_PAPER);
    this.frame = element("div", "scroll", [table, this.foot]);
    this.frame.tabIndex = 0;
  }
}
