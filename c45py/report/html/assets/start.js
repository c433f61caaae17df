// Unpacks the data, and connects the controls to the view of the chosen trial.

const VIEWS = { tree: TreeView, rules: RulesView, bayes: BayesView };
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

function search() {
  const query = byId("search").value;
  const outcome = view.search(query);
  byId("status").textContent = query.trim() && outcome;
}

async function showTrial() {
  const chosen = () => data.classifiers[byId("trial")?.selectedIndex ?? 0];
  const classifier = chosen();
  await unpack(classifier);
  if (classifier !== chosen()) return; // another was chosen meanwhile
  view = new VIEWS[classifier.kind](classifier);
  search();
  byId("view").replaceChildren(...view.parts.filter(Boolean));
}

const data = JSON.parse(byId("data").textContent);
let view;
if (data.cases) await Promise.all([data.cases, ...Object.values(data.cases.columns)].map(unpack));
await showTrial();
byId("search").addEventListener("input", search);
byId("trial")?.addEventListener("change", showTrial);
byId("expand")?.addEventListener("click", () => view.openAll(true));
byId("collapse")?.addEventListener("click", () => view.openAll(false));
