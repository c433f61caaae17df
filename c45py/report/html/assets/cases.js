// The window on one leaf or rule, with its cases if the file has them.

const [UNKNOWN, NOT_APPLICABLE, FIRST_VALUE] = [0, 1, 2];
const LEAST_SHARE = 0.01;

function codeOf(column, index) {
  const value = column.values[index];
  if (!column.isNumeric) return value;
  if (Number.isNaN(value)) return UNKNOWN;
  return value === -Infinity ? NOT_APPLICABLE : FIRST_VALUE;
}

function spelt(column, index) {
  column.spellings ??= new Map(column.words);
  const value = column.values[index];
  return ["?", "N/A"][codeOf(column, index)] ?? column.spellings.get(value) ?? String(value);
}

/** How much of a case takes a step; see Membership in memberships.py. */
function degreeOf([attribute, ifUnknown, codes, knots, degrees], index) {
  const column = data.cases.columns[attribute];
  const [code, value] = [codeOf(column, index), column.values[index]];
  if (code === UNKNOWN) return ifUnknown;
  if (codes.length || code === NOT_APPLICABLE) return Number(codes.includes(code));
  if (value <= knots[0]) return degrees[0];
  if (value >= knots.at(-1)) return degrees.at(-1);
  const next = knots.findIndex((knot) => value <= knot);
  const along = (value - knots[next - 1]) / (knots[next] - knots[next - 1]);
  return degrees[next - 1] + along * (degrees[next] - degrees[next - 1]);
}

/** The misclassified first, then any others that are not of class `label`. */
function casesOn(memberships, label) {
  const { labels, predicted } = data.cases;
  const found = [];
  for (let index = 0; index < labels.length; index++) {
    let share = 1;
    for (const membership of memberships) {
      share *= degreeOf(membership, index);
      if (share < LEAST_SHARE) break;
    }
    if (share < LEAST_SHARE) continue;
    const [isWrong, isOdd] = [predicted[index] !== labels[index], labels[index] !== label];
    found.push({ index, share, isWrong, isOdd });
  }
  return found.sort((a, b) => b.isWrong - a.isWrong || b.isOdd - a.isOdd || b.share - a.share);
}

function caseList(memberships, label) {
  const { columns, labels, names, numbers, predicted, trainingCount } = data.cases;
  const found = casesOn(memberships, label);
  const isDivided = found.some(({ share }) => share < 1);
  const tested = new Set(memberships.map(([attribute]) => columns[attribute]));
  const setOf = (index) => (index < trainingCount ? "training" : "test");
  const fields = [
    ["Set", "words", setOf],
    ["Case", "", (index) => numbers[index]],
    names && [names.title, "words", (index) => names.values[index]],
    ["Class", "words", (index) => data.classes[labels[index]]],
    ["Predicted", "words predicted", (index) => data.classes[predicted[index]]],
    isDivided && ["Share", "", (_, share) => percent(share, 0)],
    ...[...new Set([...tested, ...Object.values(columns)])].map((column) => [
      column.name,
      `${column.isNumeric ? "" : "words"} ${tested.has(column) ? "tested" : ""}`,
      (index) => spelt(column, index),
    ]),
  ].filter(Boolean);

  const body = element("tbody");
  const pager = new Pager(body, ({ index, share, isWrong }) => {
    const cells = fields.map(([, kind, read]) => element("td", kind, read(index, share)));
    return element("tr", isWrong ? "misclassified" : "", cells);
  });
  const table = scrollingTable("cases", fields.map(([title, kind]) => element("th", kind, title)), body);
  table.append(pager.button);

  const sets = trainingCount < labels.length ? ["", "training", "test"] : [""];
  const choices = sets.map((set) => found.filter(({ index }) => !set || setOf(index) === set));
  const chooser = element("select", "", choices.map((cases, place) => {
    const total = counted(cases.length, `${sets[place]} case`.trim());
    return element("option", "", `${total}, ${figure(cases.filter((c) => c.isWrong).length)} misclassified`);
  }));
  chooser.ariaLabel = "Cases";
  const remark = element("output");
  chooser.onchange = () => {
    const cases = choices[chooser.selectedIndex];
    const total = figure(cases.reduce((sum, { share }) => sum + share, 0));
    if (isDivided) remark.textContent = `Some cases come here only in part. The shares add up to ${total}.`;
    pager.show(cases);
  };
  chooser.onchange();
  return [element("div", "controls", [chooser, remark]), table];
}

function showDetail(title, classifier, path, label, summary) {
  byId("detail-title").replaceChildren(element("span", "", `${title}: `), className(label));
  byId("detail-body").replaceChildren(
    chips(path.length ? path.map((step) => classifier.steps[step]) : ["every case"]),
    summary,
    ...(data.cases ? caseList(path.map((step) => classifier.memberships[step]), label) : []),
  );
  byId("detail").showModal();
}
