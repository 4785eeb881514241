// The watchlist, with each ticker's newest card.

import { get, put } from "./api.js";
import { emit, gathered, on } from "./events.js";
import { loader } from "./parts/states.js";

const CARDS_AT_ONCE = 200;

let editing = Promise.resolve();

/** Edits run one at a time, each on the server's list, so that none undoes another. */
function edit(change) {
  const done = editing.then(async () => {
    const { tickers } = await get("watchlist");
    await put("watchlist", { tickers: change(tickers) });
    emit("watchlist");
  });
  editing = done.catch(() => {});
  return done;
}

export const watch = (text) => edit((tickers) => [...tickers, text]);
export const unwatch = (ticker) => edit((tickers) => tickers.filter((each) => each !== ticker));

/** Fills `node` with `render(tickers, cards)`, now and whenever either changes. */
export function followWatchlist(node, lifetime, render) {
  const load = loader(node, lifetime, async () => {
    const { tickers } = await get("watchlist");
    const cards = new Map();
    for (let at = 0; at < tickers.length; at += CARDS_AT_ONCE) {
      const reply = await get("tickers", { ticker: tickers.slice(at, at + CARDS_AT_ONCE).join() });
      for (const card of reply.cards) cards.set(card.ticker, card);
    }
    return render(tickers, cards);
  });
  on("watchlist", lifetime, load);
  on("signal", lifetime, gathered(3000, lifetime, load));
}
