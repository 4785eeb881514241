// The price chart's frame: its ranges, its read-out, and the pointer and keys that move it.

import { fill, h } from "../dom.js";
import { compact, price, words } from "../format.js";
import { empty } from "../parts/states.js";
import { plot } from "./plot.js";

const RANGES = { "1M": 21, "3M": 63, "6M": 126, "1Y": 252 };
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function priceChart(lifetime) {
  let [chart, card, range, bars, drawing, at] = [undefined, null, "6M", [], null, 0];
  const readout = h("p.readout.number");
  const note = h("span.faint");
  const canvas = h("div.plot", {
    tabindex: 0,
    role: "group",
    "aria-label": "Price chart. The left and right keys move through the days.",
    onpointermove: ({ clientX }) =>
      point(drawing?.barAt(clientX - canvas.getBoundingClientRect().x)),
    onpointerleave: () => point(bars.length - 1, false),
    onkeydown: ({ key }) => key in KEY_STEPS && point(at + KEY_STEPS[key]),
  });

  function point(wanted, showsCursor = true) {
    if (!drawing) return;
    at = Math.max(0, Math.min(wanted, bars.length - 1));
    const [date, ...figures] = bars[at];
    const shown = [...figures.slice(0, 4).map((each) => price(each)), compact(figures[4])];
    fill(
      readout,
      date,
      [..."OHLCV"].map((label, n) => h("span", h("i", label), shown[n])),
    );
    drawing.moveCursor(showsCursor ? at : null);
  }

  function draw() {
    for (const button of buttons) button.ariaPressed = button.textContent === range;
    if (chart === undefined || !canvas.clientWidth) return;
    if (chart === null) {
      const command = h("code", "newsjury load PATH");
      return fill(canvas, empty("No prices are loaded", "Add daily bars with ", command, "."));
    }
    bars = chart.bars.slice(-RANGES[range]);
    drawing = plot(bars, card, canvas.clientWidth, canvas.clientHeight);
    fill(canvas, drawing.element);
    fill(note, [chart.source, ...chart.flags.map(words)].join(" · "));
    point(bars.length - 1, false);
  }

  const choose = ({ target }) => {
    range = target.textContent;
    draw();
  };
  const buttons = Object.keys(RANGES).map((name) =>
    h("button", { type: "button", onclick: choose }, name),
  );
  const resizing = new ResizeObserver(draw);
  resizing.observe(canvas);
  lifetime.addEventListener("abort", () => resizing.disconnect());

  function show(newChart, newCard) {
    [chart, card] = [newChart, newCard];
    draw();
  }
  const ranges = h("div.segments", { role: "group", "aria-label": "Range" }, buttons);
  const element = h(
    "section.panel.chart",
    h("header", h("h2", "Price", note), ranges),
    readout,
    canvas,
  );
  return { element, show };
}
