// The feed's filters.

import { h } from "../dom.js";
import { words } from "../format.js";

const URGENCIES = ["FLASH", "ALERT", "DIGEST", "FYI"];
const TYPES = `analyst_action capital_return earnings geopolitical guidance insider_trade legal
  macro_event management merger policy_change product routine_news social_buzz supply_chain
  trading_halt`.split(/\s+/);

/** `onChange` gets `{urgency, ticker, signal_type}`, as the API takes them. */
export function filterBar(onChange, ...more) {
  const changed = () =>
    onChange({
      urgency: URGENCIES.filter((_, at) => buttons[at].ariaPressed === "true").join(),
      // The commonest other spellings: $brk-b for BRK.B.
      ticker: ticker.value.trim().replace(/^\$/, "").replace(/[-/]/g, ".").toUpperCase(),
      signal_type: type.value,
    });
  const toggle = ({ target }) => {
    target.ariaPressed = target.ariaPressed !== "true";
    changed();
  };
  const buttons = URGENCIES.map((name) => h("button", { type: "button", onclick: toggle }, name));
  const ticker = h("input", {
    type: "search",
    "aria-label": "Filter by ticker",
    placeholder: "Ticker",
    spellcheck: "false",
    onchange: changed,
    oninput: () => ticker.value || changed(),
  });
  const type = h(
    "select",
    { "aria-label": "Filter by type", onchange: changed },
    h("option", { value: "" }, "All types"),
    TYPES.map((name) => h("option", { value: name }, words(name))),
  );

  function show(filters) {
    const urgencies = filters.urgency?.split(",") ?? [];
    for (const button of buttons) button.ariaPressed = urgencies.includes(button.textContent);
    ticker.value = filters.ticker ?? "";
    type.value = filters.signal_type ?? "";
  }
  const group = h("div.segments", { role: "group", "aria-label": "Filter by urgency" }, buttons);
  return { element: h("div.filters", group, ticker, type, more), show };
}
