// The window on one leaf or rule, with its cases if the file has them.

const [UNKNOWN, NOT_APPLICABLE, FIRST_VALUE] = [0, 1, 2];
const LEAST_SHARE = 0.01;
const ROUNDING = 0.1; // counts are given to a tenth

function codeOf(column, index) {
  const value = column.values[index];
  if (!column.isNumeric) return value;
  if (Number.isNaN(value)) return UNKNOWN;
  return value === -Infinity ? NOT_APPLICABLE : FIRST_VALUE;
}

function spelt(column, index) {
  column.spellings ??= new Map(column.words);
  const value = column.values[index];
  return ["?", "N/A"][codeOf(column, index)] ?? column.spellings.get(value) ?? speltNumber(column, value);
}

function speltNumber({ epoch }, value) {
  if (!epoch) return String(value);
  const latest = Date.UTC(9999, 11, 31, 23, 59); // whose last seconds round up to a year of five digits
  const moment = new Date(Math.min(Date.parse(epoch) + 60000 * Math.round(value), latest));
  return moment.toISOString().slice(0, -5).replaceAll("-", "/").replace("T", " ");
}

/** How much of a case takes a step; see Membership in memberships.py. */
function degreeOf([attribute, ifUnknown, codes, knots, degrees], index) {
  const column = data.cases.columns[attribute];
  const [code, value] = [codeOf(column, index), column.values[index]];
  if (code === UNKNOWN) return ifUnknown;
  if (!knots.length || code === NOT_APPLICABLE) return Number(codes.includes(code));
  if (value <= knots[0]) return degrees[0];
  if (value >= knots.at(-1)) return degrees.at(-1);
  const next = knots.findIndex((knot) => value <= knot);
  const along = (value - knots[next - 1]) / (knots[next] - knots[next - 1]);
  return degrees[next - 1] + along * (degrees[next] - degrees[next - 1]);
}

/** The errors, which are not of class `label`, come first; then what the classifier gets wrong. */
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
    found.push({ index, share, isError: labels[index] !== label, isWrong: predicted[index] !== labels[index] });
  }
  return found.sort((a, b) => b.isError - a.isError || b.isWrong - a.isWrong || b.share - a.share);
}

const errorsIn = (cases) => cases.filter(({ isError }) => isError);
const totalShare = (cases) => cases.reduce((sum, { share }) => sum + share, 0);

/** Why a list's counts are not those of its leaf or rule, which are `learnt` for training cases. */
function remarksOn(cases, learnt) {
  const [weight, errors] = [cases, errorsIn(cases)].map(totalShare);
  const differs = learnt && Math.hypot(weight - learnt.weight, errors - learnt.errors) > ROUNDING;
  const wrong = cases.filter(({ isWrong }) => isWrong).length;
  return [
    cases.some(({ share }) => share < 1) &&
      `Some come here only in part. By their shares, they come to about ${counted(weight, "case")} and ${counted(errors, "error")}.`,
    differs && `The figures above count cases as they were ${data.isWeighted ? "weighted" : "divided"} in learning.`,
    cases.some(({ isError, isWrong }) => isError !== isWrong) &&
      `The whole classifier can overrule this part of it, and misclassifies ${wrong ? figure(wrong) : "none"} of these cases (✗).`,
  ].filter(Boolean).join(" ");
}

function caseTable(memberships, found) {
  const { columns, labels, names, numbers, predicted } = data.cases;
  const isDivided = found.some(({ share }) => share < 1);
  const tested = new Set(memberships.map(([attribute]) => columns[attribute]));
  const fields = [
    ["Case", "", (index) => numbers[index]],
    names && [names.title, "words", (index) => names.values[index]],
    ["Class", "words given", (index) => data.classes[labels[index]]],
    ["Predicted", "words predicted", (index) => data.classes[predicted[index]]],
    isDivided && ["Share", "", (_, share) => percent(share, 0)],
    ...[...new Set([...tested, ...Object.values(columns)])].map((column) => [
      column.name,
      `${column.isNumeric ? "" : "words"} ${tested.has(column) ? "tested" : ""}`,
      (index) => spelt(column, index),
    ]),
  ].filter(Boolean);

  const headings = fields.map(([title, kind]) => element("th", kind, title));
  return new Table("cases", headings, ({ index, share, isError, isWrong }) => {
    const cells = fields.map(([, kind, read]) => element("td", kind, read(index, share)));
    return element("tr", `${isError ? "error" : ""} ${isWrong ? "misclassified" : ""}`, cells);
  });
}

/** `number` is that of a leaf or a rule. */
function caseList(classifier, number, path) {
  const { labels, trainingCount } = data.cases;
  const memberships = path.map((step) => classifier.memberships[step]);
  const found = casesOn(memberships, classifier.labels[number]);
  const learnt = { weight: classifier.weights[number], errors: classifier.errors[number] };
  const sets = [{ noun: "training case", cases: found.filter(({ index }) => index < trainingCount), learnt }];
  if (trainingCount < labels.length) {
    sets.push({ noun: "test case", cases: found.filter(({ index }) => index >= trainingCount) });
  }

  const [table, remarks] = [caseTable(memberships, found), element("output")];
  const chooser = element("select", "", sets.map(({ noun, cases }) =>
    element("option", "", `${counted(cases.length, noun)}, ${figure(errorsIn(cases).length)} of another class`)));
  chooser.ariaLabel = "Cases";
  chooser.onchange = () => {
    const { cases, learnt } = sets[chooser.selectedIndex];
    remarks.textContent = remarksOn(cases, learnt);
    table.show(cases);
  };
  chooser.onchange();
  return { parts: [element("div", "controls", [chooser, remarks]), table.frame], unfold: () => table.unfold() };
}

let listedCases; // in the window, or when it was last open

/** The title leads up to the class. */
function showDetail(title, classifier, number, path, summary) {
  listedCases = data.cases && caseList(classifier, number, path);
  byId("detail-title").replaceChildren(element("span", "", title), className(classifier.labels[number]));
  byId("detail-body").replaceChildren(
    chips(path.length ? path.map((step) => classifier.steps[step]) : ["every case"]),
    ...summary,
    ...(listedCases?.parts ?? []),
  );
  byId("detail").showModal();
}
