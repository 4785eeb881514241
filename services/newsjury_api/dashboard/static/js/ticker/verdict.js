// Whether to buy, how much, and the claims behind it.

import { h } from "../dom.js";
import { fixed } from "../format.js";
import { action, arrow, citation, panel, score, stat } from "../parts/marks.js";
import { empty } from "../parts/states.js";

const claim = ({ text, direction, agent_id: agent, citations }) =>
  h("li", arrow(direction), h("span", text, h("small", { title: agent }, citation(citations[0]))));

export function verdictPanel({ verdict, trade_score: trade }) {
  if (!verdict) {
    const command = h("code", "newsjury load PATH");
    const advice = ["A rating needs prices or accounts. Add them with ", command, "."];
    return panel("Verdict", empty("Not enough data for a verdict", advice));
  }
  const size = verdict.action === "BUY" ? `${fixed(verdict.size_pct, 1)}%` : "None";
  const held = Object.values(verdict.held_by).map((why) => `No BUY: ${why}.`);
  const notes = [...held, ...(verdict.cautions ?? [])];
  return h(
    "section.panel.verdict",
    h("h2", "Verdict", h("span.faint", `${verdict.profile} profile · edge ${verdict.edge_source}`)),
    h(
      "dl.stats.large",
      stat("Action", action(verdict)),
      stat("Score", score(verdict.score)),
      stat("Conviction", `${verdict.conviction}/5`),
      stat("Size", size),
      trade && stat("Trade Score", `${trade.score} ${trade.grade}`),
    ),
    notes.length > 0 &&
      h(
        "ul.notes",
        notes.map((note) => h("li", note)),
      ),
    h("ul.claims", verdict.claims.map(claim)),
  );
}
