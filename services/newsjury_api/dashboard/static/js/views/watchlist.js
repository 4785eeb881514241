// The watchlist editor.

import { h } from "../dom.js";
import { price } from "../format.js";
import { badges, isNotable } from "../parts/flags.js";
import { absent, action, rating, table, ticker, time } from "../parts/marks.js";
import { empty, outcomeLine } from "../parts/states.js";
import { setTitle } from "../routes.js";
import { followWatchlist, unwatch, watch } from "../watching.js";

export function watchlistView(_, lifetime) {
  const outcome = outcomeLine();
  const input = h("input", {
    "aria-label": "Tickers to add",
    placeholder: "Tickers, separated by commas",
    autocomplete: "off",
    spellcheck: "false",
    required: "",
  });

  function add(event) {
    event.preventDefault();
    outcome.run("Saving…", async () => {
      await watch(input.value);
      input.value = "";
      return "Saved. It applies from the next story on.";
    });
  }

  function removeButton({ symbol }) {
    const onclick = () =>
      outcome.run("Saving…", () => unwatch(symbol).then(() => `Removed ${symbol}.`));
    return h("button", { type: "button", "aria-label": `Remove ${symbol}`, onclick }, "Remove");
  }

  const columns = [
    ["Company", ({ symbol, card }) => [ticker(symbol), h("small", card?.name ?? "No card yet")]],
    ["Close", ({ card }) => h("span.number", price(card?.prices?.close)), ".right"],
    ["Investment", ({ card }) => rating(card?.investment), ".wide"],
    ["Momentum", ({ card }) => rating(card?.momentum), ".wide"],
    ["Verdict", ({ card }) => action(card?.verdict)],
    ["Rules", ({ card }) => card && badges(card.flags.filter(isNotable)), ".wide"],
    ["As of", ({ card }) => (card?.as_of ? time(card.as_of) : absent()), ".wide"],
    ["", removeButton, ".right"],
  ];
  const list = h("section.panel");
  followWatchlist(list, lifetime, (tickers, cards) =>
    tickers.length
      ? table(
          columns,
          tickers.map((symbol) => ({ symbol, card: cards.get(symbol) })),
        )
      : empty("The list is empty, so every known company is watched", "Add a ticker to narrow it."),
  );

  setTitle("Watchlist");
  const element = h(
    "div.sheet",
    h("h1", "Watchlist"),
    h(
      "p.lead",
      "A story passes if it names a watched company, or its supplier, customer or direct peer. ",
      "Macro and policy news always passes.",
    ),
    h("form.add", { onsubmit: add }, input, h("button.primary", "Add"), outcome.element),
    list,
  );
  return { element };
}
