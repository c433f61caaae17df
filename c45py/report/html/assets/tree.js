// A tree as a flat list of the rows in view, so that neither its size nor its depth matters.

const ROWS_AT_FIRST = 30;
const CLASSES_IN_DETAIL = 5;
const CLASSES_IN_BAR = 40; // a gradient with 200 crashes Firefox
const LEVELS_TOLD_BY_EYE = 10; // in a deeper tree they are numbered

class TreeView {
  constructor(tree) {
    this.tree = tree;
    const size = tree.parents.length;
    this.depths = new Int32Array(size);
    for (let node = 1; node < size; node++) this.depths[node] = this.depths[tree.parents[node]] + 1;
    this.leafCounts = this.sumsBelow(tree.occupied);

    this.list = element("div", "tree");
    this.list.role = "tree";
    this.list.ariaLabel = "Decision tree";
    this.list.onkeydown = (event) => this.onKey(event);
    this.pager = new Pager(this.list, (node) => this.row(node));
    const titles = ["", "Classes", "Cases", "Errors"].map((title) => element("span", "", title));
    const frame = element("div", "", [element("div", "tree-heading", titles), this.list]);
    // No count is longer than the root's with a decimal.
    const digits = (count) => Math.max(5, `${figure(Math.floor(count))}.0`.length);
    frame.style.setProperty("--case-digits", digits(tree.weights[0]));
    frame.style.setProperty("--error-digits", digits(tree.errors[0]));
    this.parts = [frame, this.pager.foot];
  }

  /** For each node, the sum of `values` over its subtree. A parent comes before its children. */
  sumsBelow(values) {
    const sums = Int32Array.from(values);
    for (let node = sums.length - 1; node > 0; node--) sums[this.tree.parents[node]] += sums[node];
    return sums;
  }

  children(node) {
    const { childCounts, firstChildren, steps } = this.tree;
    return range(childCounts[node])
      .map((branch) => firstChildren[node] + branch)
      .filter((child) => steps[child] && this.leadsToWanted[child]);
  }

  /** The filter alone decides which branches there are. Opening and closing never changes that. */
  apply(filter) {
    const { childCounts, labels, occupied, parents, steps } = this.tree;
    const { isActive, query } = filter;
    this.stepMatches = filter.matches(steps);
    const passes = [!query];
    for (let node = 1; node < steps.length; node++) passes.push(passes[parents[node]] || this.stepMatches[node]);
    const isWanted = passes.map((passed, node) =>
      passed && !childCounts[node] && Boolean(steps[node] || !node) && filter.allows(labels[node]));
    this.leadsToWanted = this.sumsBelow(isWanted);
    this.wantedCounts = this.sumsBelow(isWanted.map((wanted, node) => wanted && occupied[node]));

    const found = query ? this.stepMatches.map((matches, node) => matches && this.leadsToWanted[node] > 0) : isWanted;
    // What is open without a filter is kept apart, to come back to.
    this.isOpen = isActive ? this.openAbove(found) : (this.isOpenUnfiltered ??= this.openHeaviest());
    this.redraw();
    return query ? counted(found.filter(Boolean).length, "match", "matches") : this.leavesUnder(0);
  }

  leavesUnder(node) {
    const [wanted, all] = [this.wantedCounts[node], this.leafCounts[node]];
    return `${wanted < all ? `${figure(wanted)} of ` : ""}${counted(all, "leaf", "leaves")}`;
  }

  openAbove(found) {
    return Uint8Array.from(this.sumsBelow(found), (count, node) => count > found[node]);
  }

  /** The first view spends its rows where most of the cases go. */
  openHeaviest() {
    const [isOpen, waiting] = [new Uint8Array(this.depths.length), [0]];
    for (let rows = 0; waiting.length && rows < ROWS_AT_FIRST; ) {
      const node = waiting.sort((a, b) => this.tree.weights[a] - this.tree.weights[b]).pop();
      const children = this.children(node);
      isOpen[node] = 1;
      rows += children.length;
      for (const child of children) if (this.tree.childCounts[child]) waiting.push(child);
    }
    return isOpen;
  }

  openAll(isOpen) {
    this.isOpen.fill(isOpen)[0] = 1;
    this.redraw();
  }

  /** Opens every branch for paper, and returns the function that undoes it. */
  unfold() {
    const [wasOpen, drawn] = [this.isOpen.slice(), this.list.childElementCount];
    const focused = [...this.list.children].indexOf(document.activeElement);
    this.openAll(true);
    this.pager.unfold();
    return () => {
      this.isOpen.set(wasOpen);
      this.redraw(drawn);
      this.focus(focused);
    };
  }

  redraw(atLeast = 0) {
    const inView = [];
    for (const waiting = [0]; waiting.length; ) {
      const node = waiting.pop();
      inView.push(node);
      if (this.isOpen[node]) for (const child of this.children(node).reverse()) waiting.push(child);
    }
    const deepest = inView.reduce((most, node) => Math.max(most, this.depths[node]), 1);
    this.list.style.setProperty("--deepest", deepest);
    this.list.classList.toggle("deep", deepest > LEVELS_TOLD_BY_EYE);
    this.pager.show(inView, atLeast);
    this.list.firstChild.tabIndex = 0;
  }

  /** The commonest classes at a node, and their shares of it. */
  shares(node, most) {
    const count = data.classes.length;
    const frequencies = [...this.tree.frequencies.subarray(node * count, (node + 1) * count)];
    const total = frequencies.reduce((sum, each) => sum + each);
    const present = frequencies.map((each, label) => ({ label, share: each / total })).filter(({ share }) => share > 0);
    return present.sort((a, b) => b.share - a.share).slice(0, most);
  }

  classBar(node) {
    const bar = element("span", "track");
    const shares = this.shares(node, CLASSES_IN_BAR).sort((a, b) => a.label - b.label);
    let reached = 0;
    const stops = shares.map(({ label, share }) => `${classColour(label)} 0 ${percent((reached += share))}`);
    if (stops.length) bar.style.backgroundImage = `linear-gradient(90deg, ${stops.join()}, var(--wash) 0)`;
    bar.title = shares.map(({ label, share }) => `${data.classes[label]}: ${percent(share)}`).join("\n");
    return bar;
  }

  row(node) {
    const { childCounts, errors, labels, steps, weights } = this.tree;
    const words = element("span", this.stepMatches[node] ? "found" : "", steps[node] || "All cases");
    const ending = childCounts[node]
      ? !this.isOpen[node] && element("small", "", this.leavesUnder(node))
      : element("span", "outcome", [className(labels[node])]);
    const row = element("div", weights[node] ? "node" : "node empty", [
      element("span", "branch", [words, ending]),
      this.classBar(node),
      element("span", "", figure(weights[node])),
      element("span", "", figure(errors[node])),
    ]);
    row.style.setProperty("--depth", this.depths[node]);
    row.dataset.depth = this.depths[node] || "";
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
      this.redraw(this.list.childElementCount);
    }
    this.focus(this.pager.items.indexOf(node));
    if (!this.tree.childCounts[node]) this.showLeaf(node);
  }

  showLeaf(leaf) {
    const path = [];
    for (let node = leaf; node > 0; node = this.tree.parents[node]) path.push(node);
    const bars = this.shares(leaf, CLASSES_IN_DETAIL).map(({ label, share }) => {
      const filling = coloured(element("i"), label);
      filling.style.width = percent(share);
      const name = element("span", "", data.classes[label]);
      return element("div", "bar", [name, element("span", "track", [filling]), element("b", "", percent(share))]);
    });
    const counts = `Cases ${figure(this.tree.weights[leaf])} · Errors ${figure(this.tree.errors[leaf])}`;
    showDetail("Leaf: ", this.tree, leaf, path.reverse(), [
      ...this.estimate(leaf),
      element("h3", "", "Shares of its training cases"),
      element("div", "bars", bars),
      element("p", "note", counts),
    ]);
  }

  estimate(leaf) {
    const { keepsCasesWhole, occupied, predictions, probabilities } = this.tree;
    if (!probabilities || !occupied[leaf]) return [];
    const words = element("span", "", `Estimated probability of ${data.classes[predictions[leaf]]}: `);
    const cases = `a case that reaches ${keepsCasesWhole ? "" : "only "}this leaf`;
    return [
      element("p", "estimate", [words, element("b", "", probabilities[leaf].toFixed(4))]),
      element("p", "aside", `This is the confidence that predict gives ${cases}.`),
    ];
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
