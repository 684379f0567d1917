// Trades precision against recall. The server decodes again at the chosen threshold.
import { byId, debounced, el, fill } from "../shared/dom.js";
import { percent, thresholdsInUse } from "../shared/format.js";
import { publish, state, subscribe } from "./state.js";

const UNMEASURED = Array.from({ length: 19 }, (_, step) => [(step + 1) / 20]);
const slider = byId("slider");
// Rows of threshold, precision and recall; `home` is the place of the model's own threshold.
let stops = [];
let home = 0;

export function setUpSlider() {
  const settle = debounced(() => publish("threshold"), 120);
  slider.oninput = () => {
    state.threshold = slider.valueAsNumber === home ? null : stops[slider.value][0];
    describeStop();
    settle();
  };
  byId("reset-slider").onclick = () => {
    slider.value = home;
    slider.oninput();
    slider.focus();
  };
  subscribe(["task"], layOutStops);
}

function layOutStops() {
  const { curve, threshold } = state.task;
  // Where nothing is found any more, precision has no meaning.
  const measured = curve.filter(([at, , recall]) => at > 0 && recall > 0);
  stops = (measured.length ? measured : UNMEASURED).toSorted((one, other) => one[0] - other[0]);
  const distances = stops.map(([at]) => Math.abs(at - threshold));
  home = distances.indexOf(Math.min(...distances));
  slider.max = stops.length - 1;
  slider.value = home;
  byId("balance").hidden = false;
  describeStop();
}

function describeStop() {
  const [, precision, recall] = stops[slider.value];
  const strong = (share) => el("strong", {}, percent(share));
  const measured =
    precision == null
      ? "Precision and recall have not been measured for this model."
      : [
          "On validation texts, about ",
          strong(precision),
          " of such labels were right (precision), and they caught ",
          strong(recall),
          " of the techniques (recall).",
          state.task.metric === "hierarchical" && " Families count too.",
        ];
  const needed = state.threshold === null ? thresholdsInUse(state.task) : percent(state.threshold);
  fill(byId("trade-off"), "Labels need a score of ", el("strong", {}, needed), ". ", measured);
  slider.setAttribute("aria-valuetext", `score of ${needed}`);
  byId("reset-slider").hidden = state.threshold === null;
}
