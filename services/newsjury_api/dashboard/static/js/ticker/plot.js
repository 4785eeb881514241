// Draws bars as candles over their volume, with the plan's levels across them.

import { svg } from "../dom.js";
import { price } from "../format.js";

const MARGIN = { top: 10, right: 58, bottom: 20 };
const VOLUME_SHARE = 0.14;
const LABEL_HEIGHT = 13;
const MONTH_LABEL_WIDTH = 44;

/** A few round values between two prices. */
function ticks(low, high) {
  const rough = (high - low) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** From the top down, so that a label can give way to the one above it. */
function planLines(card) {
  const levels = card?.thesis?.entry_exit_levels;
  if (!levels || card.verdict.action !== "BUY") return [];
  return [
    ["Target", levels.targets[1], "up"],
    ["Entry", levels.entry, "accent"],
    ["Stop", levels.stop, "down"],
  ];
}

/** Where the bars go on past the card, marks the last one that the agents saw. */
function lastSeen(bars, card, x, floor) {
  const at = bars.findIndex(([date]) => date === card?.prices?.date);
  if (at < 0 || at === bars.length - 1) return null;
  return [
    svg("line.decided", { x1: x(at + 0.5), x2: x(at + 0.5), y1: 0, y2: floor }),
    svg("text", { x: x(at + 0.5) + 4, y: 10 }, "After the card"),
  ];
}

function monthLabels(bars, x, y) {
  let taken = -Infinity;
  return bars.map(([date], at) => {
    const startsMonth = at > 0 && date.slice(0, 7) !== bars[at - 1][0].slice(0, 7);
    if (!startsMonth || x(at) - taken < MONTH_LABEL_WIDTH) return null;
    taken = x(at);
    const month = new Date(date).toLocaleDateString("en-US", { month: "short", timeZone: "UTC" });
    return svg("text", { x: x(at), y }, month === "Jan" ? date.slice(0, 4) : month);
  });
}

export function plot(bars, card, width, height) {
  const plan = planLines(card);
  const prices = [...bars.flatMap((bar) => [bar[2], bar[3]]), ...plan.map((line) => line[1])];
  const [least, most] = [Math.min(...prices), Math.max(...prices)];
  const padding = (most - least) * 0.05 || most * 0.01;
  const [low, high] = [least - padding, most + padding];
  const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
  const volumeHeight = floor * VOLUME_SHARE;
  const mostVolume = Math.max(...bars.map((bar) => bar[5] ?? 0)) || 1;
  const slot = right / bars.length;
  const body = Math.min(Math.max(slot * 0.66, 1), 14);
  const x = (at) => (at + 0.5) * slot;
  const y = (value) =>
    MARGIN.top + ((high - value) / (high - low)) * (floor - volumeHeight - MARGIN.top);

  const across = (style, value) =>
    svg(`line.${style}`, { x1: 0, x2: right, y1: y(value), y2: y(value) });
  const column = (style, at, top, size) =>
    svg(style, { x: x(at) - body / 2, y: top, width: body, height: size });
  const candle = ([, open, highest, lowest, close, volume], at) => {
    const size = ((volume ?? 0) / mostVolume) * volumeHeight;
    return svg(
      close >= open ? "g.candle.up" : "g.candle.down",
      column("rect.volume", at, floor - size, size),
      svg("line", { x1: x(at), x2: x(at), y1: y(highest), y2: y(lowest) }),
      column("rect", at, y(Math.max(open, close)), Math.max(Math.abs(y(open) - y(close)), 1)),
    );
  };
  let labelAt = -Infinity;
  const level = ([name, value, tone]) => {
    labelAt = Math.max(y(value) - 4, labelAt + LABEL_HEIGHT, LABEL_HEIGHT);
    const label = svg("text", { x: 2, y: labelAt }, `${name} ${price(value)}`);
    return svg(`g.level.${tone}`, across("plan", value), label);
  };

  const cursor = svg("line.cursor", { y1: 0, y2: floor, visibility: "hidden" });
  const element = svg(
    "svg",
    { width, height, "aria-hidden": "true" },
    ticks(low, high).map((value) => [
      across("grid", value),
      svg("text", { x: right + 6, y: y(value) + 4 }, price(value)),
    ]),
    monthLabels(bars, x, height - 5),
    bars.map(candle),
    plan.map(level),
    lastSeen(bars, card, x, floor),
    cursor,
  );

  function moveCursor(at) {
    cursor.setAttribute("visibility", at === null ? "hidden" : "visible");
    cursor.setAttribute("transform", `translate(${x(at ?? 0)})`);
  }
  return { element, moveCursor, barAt: (offset) => Math.floor(offset / slot) };
}
