// One story in a list.

import { h } from "../dom.js";
import { words } from "../format.js";
import { summary } from "../preferences.js";
import { badge, isNotable } from "./flags.js";
import { action, arrow, time } from "./marks.js";

const MOST_CHIPS = 5;

export const headlineOf = (signal) =>
  signal.item.headline || `Review of ${signal.cards.map((card) => card.ticker).join(", ")}`;

export function storyMeta(signal) {
  const top = signal.top_signal;
  const urgency = top?.urgency ?? (signal.item.kind === "review" ? "REVIEW" : "UNRATED");
  return [
    h("span.urgency", { "data-urgency": urgency }, urgency),
    time(signal.as_of),
    top && h("span", words(top.signal_type)),
    signal.item.source && h("span.source", signal.item.source),
  ];
}

/** Nothing, where the summary would only repeat the headline. */
export function storySummary({ top_signal: top, item }) {
  const [lang, text] = summary(top?.headline, top?.summary_zh);
  return text && text !== item.headline && h("p.summary", { lang }, text);
}

function chips(signal) {
  const directions = new Map(signal.tickers_linked.map((link) => [link.ticker, link.direction]));
  const more = signal.cards.length - MOST_CHIPS;
  const chip = (card) =>
    h(
      card.link_type === "direct" ? "span.chip.direct" : "span.chip",
      h("b", card.ticker),
      arrow(directions.get(card.ticker)),
      card.link_type === "direct" ? card.verdict && action(card.verdict) : card.link_type,
    );
  return [signal.cards.slice(0, MOST_CHIPS).map(chip), more > 0 && h("span.faint", `+${more}`)];
}

export function storyRow(signal, href) {
  const named = signal.cards.filter((card) => card.link_type === "direct");
  const flags = new Set([...signal.flags, ...named.flatMap((card) => card.flags)]);
  return h(
    "a.story",
    { href, "data-id": signal.id, "data-urgency": signal.top_signal?.urgency },
    h("div.meta", storyMeta(signal), h("span.badges", [...flags].filter(isNotable).map(badge))),
    h("h3", headlineOf(signal)),
    storySummary(signal),
    signal.cards.length > 0 && h("div.chips", chips(signal)),
  );
}
