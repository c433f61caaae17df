// A tree as a flat list of the rows in view, so that neither its size nor its depth matters.

const ROWS_AT_FIRST = 30;
const CLASSES_IN_DETAIL = 5;

class TreeView {
  constructor(tree) {
    this.tree = tree;
    const size = tree.parents.length;
    this.depths = new Int32Array(size);
    for (let node = 1; node < size; node++) this.depths[node] = this.depths[tree.parents[node]] + 1;
    this.leafCounts = Int32Array.from(tree.occupied);
    for (let node = size - 1; node > 0; node--) this.leafCounts[tree.parents[node]] += this.leafCounts[node];
    this.isOpen = new Uint8Array(size);
    this.isNarrowed = new Uint8Array(size); // shows only the branches that lead to a match
    this.leadsToMatch = new Uint8Array(size);

    this.list = element("div", "tree");
    this.list.role = "tree";
    this.list.ariaLabel = "Decision tree";
    this.list.onkeydown = (event) => this.onKey(event);
    this.pager = new Pager(this.list, (node) => this.row(node));
    const legend = range(data.classes.length).map((label) => element("li", "", [className(label)]));
    const titles = ["", "Classes", "Cases", "Errors"].map((title) => element("span", "", title));
    this.parts = [
      legend.length <= 3 * PALETTE_SIZE && element("ul", "legend", legend),
      element("div", "tree-heading", titles),
      this.list,
      this.pager.button,
    ];
  }

  children(node) {
    const { childCounts, firstChildren, steps } = this.tree;
    return range(childCounts[node])
      .map((branch) => firstChildren[node] + branch)
      .filter((child) => steps[child] && (!this.isNarrowed[node] || this.leadsToMatch[child]));
  }

  search(query) {
    const { childCounts, labels, parents, steps } = this.tree;
    this.finds = finder(query);
    for (const flags of [this.isOpen, this.isNarrowed, this.leadsToMatch]) flags.fill(0);
    let count = 0;
    for (let node = parents.length - 1; node > 0; node--) {
      if (!steps[node]) continue;
      const matches = this.finds(steps[node]) || (!childCounts[node] && this.finds(data.classes[labels[node]]));
      count += matches;
      if (matches || this.isOpen[node]) {
        this.leadsToMatch[node] = this.isOpen[parents[node]] = this.isNarrowed[parents[node]] = 1;
      }
    }
    if (!query.trim()) this.openHeaviest();
    this.redraw();
    return counted(count, "match", "matches");
  }

  /** The first view spends its rows where most of the cases go. */
  openHeaviest() {
    const waiting = [0];
    for (let rows = 0; waiting.length && rows < ROWS_AT_FIRST; ) {
      const node = waiting.sort((a, b) => this.tree.weights[a] - this.tree.weights[b]).pop();
      const children = this.children(node);
      this.isOpen[node] = 1;
      rows += children.length;
      for (const child of children) if (this.tree.childCounts[child]) waiting.push(child);
    }
  }

  openAll(isOpen) {
    this.isOpen.fill(isOpen)[0] = 1;
    this.redraw();
  }

  redraw(atLeast = 0) {
    const inView = [];
    for (const waiting = [0]; waiting.length; ) {
      const node = waiting.pop();
      inView.push(node);
      if (this.isOpen[node]) for (const child of this.children(node).reverse()) waiting.push(child);
    }
    this.list.style.setProperty("--deepest", inView.reduce((most, node) => Math.max(most, this.depths[node]), 1));
    this.pager.show(inView, atLeast);
    this.list.firstChild.tabIndex = 0;
  }

  /** The classes present at a node, and their shares of it. */
  shares(node) {
    const count = data.classes.length;
    const frequencies = [...this.tree.frequencies.subarray(node * count, (node + 1) * count)];
    const total = frequencies.reduce((sum, each) => sum + each);
    return frequencies.map((each, label) => ({ label, share: each / total })).filter(({ share }) => share > 0);
  }

  classBar(node) {
    const bar = element("span", "track");
    const shares = this.shares(node);
    let reached = 0;
    const stops = shares.map(({ label, share }) => `${classColour(label)} 0 ${percent((reached += share))}`);
    if (stops.length) bar.style.backgroundImage = `linear-gradient(90deg, ${stops.join()})`;
    bar.title = shares.map(({ label, share }) => `${data.classes[label]}: ${percent(share)}`).join("\n");
    return bar;
  }

  row(node) {
    const { childCounts, errors, labels, steps, weights } = this.tree;
    const words = element("span", this.finds(steps[node]) ? "found" : "", steps[node] || "All cases");
    const ending = childCounts[node]
      ? !this.isOpen[node] && element("small", "", counted(this.leafCounts[node], "leaf", "leaves"))
      : element("span", this.finds(data.classes[labels[node]]) ? "outcome found" : "outcome", [className(labels[node])]);
    const row = element("div", weights[node] ? "node" : "node empty", [
      element("span", "branch", [words, ending]),
      this.classBar(node),
      element("span", "", figure(weights[node])),
      element("span", "", figure(errors[node])),
    ]);
    row.style.setProperty("--depth", this.depths[node]);
    row.role = "treeitem";
    row.ariaLevel = this.depths[node] + 1;
    if (childCounts[node]) row.ariaExpanded = Boolean(this.isOpen[node]);
    row.tabIndex = -1;
    row.onclick = () => this.choose(node);
    return row;
  }

  choose(node) {
    if (this.tree.childCounts[node]) {
      this.isOpen[node] ^= 1;
      this.isNarrowed[node] = 0;
      this.redraw(this.list.childElementCount);
    }
    this.focus(this.pager.items.indexOf(node));
    if (!this.tree.childCounts[node]) this.showLeaf(node);
  }

  showLeaf(leaf) {
    const path = [];
    for (let node = leaf; node > 0; node = this.tree.parents[node]) path.push(node);
    const commonest = this.shares(leaf).sort((a, b) => b.share - a.share).slice(0, CLASSES_IN_DETAIL);
    const bars = commonest.map(({ label, share }) => {
      const filling = coloured(element("i"), label);
      filling.style.width = percent(share);
      const name = element("span", "", data.classes[label]);
      return element("div", "bar", [name, element("span", "track", [filling]), element("b", "", percent(share))]);
    });
    showDetail("Leaf", this.tree, path.reverse(), this.tree.labels[leaf], element("div", "bars", bars));
  }

  /** The tree is one stop for the Tab key. */
  focus(place) {
    if (place >= this.list.childElementCount) this.pager.reach(place + PAGE_ROWS);
    const row = this.list.children[place];
    if (!row) return;
    this.list.querySelector("[tabindex='0']").tabIndex = -1;
    row.tabIndex = 0;
    row.focus();
  }

  onKey(event) {
    const place = [...this.list.children].indexOf(event.target);
    const [node, expanded] = [this.pager.items[place], event.target.ariaExpanded];
    const parent = this.tree.parents[node];
    const action = {
      ArrowDown: () => this.focus(place + 1),
      ArrowUp: () => this.focus(place - 1),
      ArrowRight: () => (expanded === "false" ? this.choose(node) : expanded && this.focus(place + 1)),
      ArrowLeft: () => (expanded === "true" ? this.choose(node) : this.focus(this.pager.items.indexOf(parent))),
      Home: () => this.focus(0),
      End: () => this.focus(this.list.childElementCount - 1),
      Enter: () => this.choose(node),
      " ": () => this.choose(node),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
