// Unpacks the data, and connects the controls to the view of the chosen trial.

const VIEWS = { tree: TreeView, rules: RulesView, scorecard: ScorecardView, bayes: BayesView };
const TYPED_ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

async function inflated({ dtype, deflated }) {
  const letters = atob(deflated);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new TYPED_ARRAYS[dtype](await new Response(stream).arrayBuffer());
}

/** Replaces a record's packed arrays, so a second call finds nothing to do. */
function unpack(record) {
  const packed = Object.entries(record).filter(([, value]) => value?.deflated);
  return Promise.all(packed.map(async ([key, value]) => (record[key] = await inflated(value))));
}

function applyFilter() {
  const outcome = view.apply(filter);
  byId("status").textContent = filter.isActive ? outcome : "";
}

/** Paper has no buttons, so it gets the rows that they would bring. */
function unfoldForPaper() {
  refold ??= (byId("detail").open ? listedCases : view)?.unfold();
}

function refoldForScreen() {
  refold?.();
  refold = undefined;
}

async function showTrial() {
  const chosen = () => data.classifiers[byId("trial")?.selectedIndex ?? 0];
  const classifier = chosen();
  await unpack(classifier);
  if (classifier !== chosen()) return; // another was chosen meanwhile
  view = new VIEWS[classifier.kind](classifier);
  applyFilter();
  byId("view").replaceChildren(...view.parts.filter(Boolean));
}

const data = JSON.parse(byId("data").textContent);
let view, refold;
if (data.cases) await Promise.all([data.cases, ...Object.values(data.cases.columns)].map(unpack));
const filter = new Filter(() => view && applyFilter());
await showTrial();
addEventListener("beforeprint", unfoldForPaper);
addEventListener("afterprint", refoldForScreen);
byId("trial")?.addEventListener("change", showTrial);
byId("expand")?.addEventListener("click", () => view.openAll(true));
byId("collapse")?.addEventListener("click", () => view.openAll(false));
