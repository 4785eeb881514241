// The agents' health, and the ledger's record of their calls.

import { get } from "../api.js";
import { h } from "../dom.js";
import { gathered, on } from "../events.js";
import { NONE, fixed, latency, percent, words } from "../format.js";
import { panel, stat, table } from "../parts/marks.js";
import { empty, loader } from "../parts/states.js";
import { MODE, setTitle } from "../routes.js";

const HEALTH_TONES = { healthy: "up", unsteady: "warn", failing: "down", idle: "flat" };

const number = (heading, value, style = "") => [
  heading,
  (row) => h("span.number", value(row)),
  `.right${style}`,
];
const hitRate = (record) => (record?.calls ? percent(record.hits / record.calls) : NONE);

const COLUMNS = [
  ["Agent", (row) => [h("b", row.agent_id), row.last_error && h("small.down", row.last_error)]],
  ["Health", (row) => h(`span.health.${HEALTH_TONES[row.health]}`, words(row.health))],
  ["Reads", (row) => row.role && (row.role === "news" ? "The story" : "Market data"), ".wide"],
  ["Lane", (row) => (row.lane ? words(row.lane) : NONE), ".wide"],
  number("Answered", ({ results }) => results.ok ?? 0, ".wide"),
  number("Abstained", ({ results }) => results.abstained ?? 0, ".wide"),
  number("Lost", ({ results }) => (results.failed ?? 0) + (results.timed_out ?? 0), ".wide"),
  number("Median", (row) => latency(row.median_latency_ms), ".wide"),
  number("Slowest", (row) => latency(row.max_latency_ms), ".wide"),
  number("Calls", ({ record }) => record?.calls ?? 0),
  number("Hits", ({ record }) => hitRate(record)),
  number("Weight", ({ record }) => fixed(record?.weight ?? 1)),
];

function record({ agents, verdict, plans }) {
  if (!agents.length && !verdict && !plans.resolved) {
    return empty(
      "No call has been resolved yet",
      "A call is scored 20 sessions after it was made, once those prices are loaded. ",
      "Until then every agent weighs 1.",
    );
  }
  return [
    h(
      "dl.stats.large",
      stat(
        "Agents' calls resolved",
        agents.reduce((total, each) => total + each.calls, 0),
      ),
      stat("Verdicts resolved", verdict?.calls ?? 0),
      stat("Verdicts that hit", hitRate(verdict)),
      stat("Buy plans won", `${plans.wins} of ${plans.resolved}`),
      stat("Wins expected", fixed(plans.expected_wins, 1)),
    ),
    h(
      "p.faint",
      "A call hits if the stock moved its way over 20 sessions, against the market where an ",
      "index is loaded. Past hits promise nothing.",
      MODE === "synthetic" && " These prices were generated with trends, which flatters the jury.",
    ),
  ];
}

export function agentsView(_, lifetime) {
  const content = h("div.stack");
  const load = loader(content, lifetime, async () => {
    const [jury, ledger] = await Promise.all([get("agents"), get("ledger")]);
    const records = new Map(ledger.agents.map((each) => [each.agent_id, each]));
    const rows = jury.agents.map((agent) => ({ ...agent, record: records.get(agent.agent_id) }));
    const span = jury.signals ? `in the latest ${jury.signals} signals` : "no signals yet";
    return [
      panel("Ledger", record(ledger)),
      panel(["Health", h("span.faint", span)], table(COLUMNS, rows)),
    ];
  });
  on("signal", lifetime, gathered(3000, lifetime, load));
  setTitle("Agents");
  const lead = "An agent without data abstains. One that fails or times out is lost, never a hold.";
  return { element: h("div.sheet", h("h1", "Agents"), h("p.lead", lead), content) };
}
