// A target in JavaScript. Serve it to the gate, or check it against a vectors file:
//   regretlib check --exec "node target.mjs"
//   node target.mjs vectors.json
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const sum = (values) => values.reduce((total, value) => total + value, 0);

const slots = {
  plug_in: ({ eta_hat }) => eta_hat.map((estimate) => (estimate >= 0.5 ? 1 : 0)),

  risk: ({ joint, loss, rule }) =>
    sum(joint.map((row, x) => sum(row.map((mass, y) => mass * loss[y][rule[x]])))),

  lp_error: ({ px, eta, eta_hat, p }) =>
    sum(px.map((mass, x) => mass * Math.abs(eta_hat[x] - eta[x]) ** p)),

  zero_one_loss: ({ y_true, y_pred, sample_weight = y_true.map(() => 1) }) =>
    sum(sample_weight.filter((_, row) => y_true[row] !== y_pred[row])) / sum(sample_weight),
};

// JSON.stringify would write null for these.
const spelt = (result) =>
  new Map([[Infinity, "inf"], [-Infinity, "-inf"], [NaN, "nan"]]).get(result) ?? result;

async function serve() {
  console.log(JSON.stringify({ protocol: 1, slots: Object.keys(slots) }));
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, slot, args } = JSON.parse(line);
    try {
      console.log(JSON.stringify({ id, result: spelt(slots[slot](args)) }));
    } catch (error) {
      console.log(JSON.stringify({ id, error: String(error) }));
    }
  }
}

function isRight({ slot, inputs, expected, tolerance }) {
  const got = [slots[slot](inputs)].flat();
  const wanted = [expected === "inf" ? Infinity : expected].flat();
  const close = (value, i) => value === got[i] || Math.abs(value - got[i]) <= tolerance;
  return got.length === wanted.length && wanted.every(close);
}

function checkVectors(path) {
  const { format, vectors } = JSON.parse(readFileSync(path, "utf8").trimStart());
  if (format !== 1) throw new Error(`${path} has format ${format}, not 1`);
  const ours = vectors.filter(({ slot }) => slot in slots);
  const failed = ours.filter((vector) => !isRight(vector));
  for (const { slot, edge } of failed.slice(0, 5)) console.log(`FAILED ${slot}: ${edge}`);
  console.log(`${ours.length - failed.length} of ${ours.length} vectors hold`);
  process.exitCode = failed.length > 0 || ours.length === 0 ? 1 : 0;
}

if (process.argv[2]) checkVectors(process.argv[2]);
else await serve();
