// The page of a fleet. Its data is the result of `edgeclust fleet`, as `--json` prints it.

const GROUPS_UNFOLDED = 3;
const NODE_TONES = { online: "good", offline: "bad", late: "warn", unknown: "warn" };
const escaped = (text) => text.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`);
const when = (time) => (time ? dateText(Date.parse(time) / 1000) : "");
const place = ({ device, node }) => el("div", el("b", device), el("small", `on ${node}`));

function oddSection(fleet, groupItems) {
  const help = `${count(fleet.compared)} of ${plural(fleet.devices, "device")} had enough peers to be compared.`;
  const row = (odd) => {
    const onclick = () => {
      groupItems.get(odd.group).open = true;
      groupItems.get(odd.group).scrollIntoView({ behavior: "smooth" });
    };
    return el(".row.odd", place(odd), el(".words", odd.message),
      el("div", groupItems.has(odd.group) && el("button", { onclick }, "See its peers")));
  };
  return section("Unlike their peers", fleet.odd.length ? help : `None. ${help}`,
    longList(fleet.odd, row, (odd) => `${odd.node} ${odd.device} ${odd.message}`, 10));
}

function openSection({ open }, total) {
  const row = (incident) => el(".row.incident", place(incident),
    el("div", pill(incident.kind, toneOf(incident.kind))),
    el(".words", incident.message, incident.since && el("small", `since ${when(incident.since)}`)));
  const unnamed = total - open.length;
  return total > 0 && section("Open incidents", unnamed > 0 && `Their nodes count ${count(unnamed)} more than they name.`,
    longList(open, row, ({ node, device, kind, message }) => `${node} ${device} ${kind} ${message}`, 10));
}

/** Each member's average of one feature, spread up and down only so that the dots do not hide each other. */
function peersFigure(group, allOdd, feature) {
  const odd = allOdd.filter((device) => device.features.some(({ name }) => name === group.features[feature]));
  const scatter = (i) => ((i * 0.618) % 1) - 0.5;
  const dots = (averages, color, size, opacity) => ({
    x: averages.map((average) => average[feature]),
    y: averages.map((_, i) => scatter(i + 1)),
    mode: "markers",
    marker: { color, size, opacity },
  });
  const traces = [
    { ...dots(group.averages, cssColor("info"), 5, 0.45), hovertemplate: "%{x:.4~r}<extra></extra>" },
    {
      ...dots(odd.map((device) => device.average), cssColor("bad"), 9, 1),
      text: odd.map(({ device, node }) => escaped(`${device} on ${node}`)),
      hovertemplate: "<b>%{x:.4~r}</b><br>%{text}<extra></extra>",
    },
  ];
  const layout = { yaxis: { visible: false, range: [-0.7, 0.7], fixedrange: true }, margin: { l: 12, r: 12, t: 4, b: 24 } };
  return el("figure", el("figcaption", el("b", group.features[feature])), draw(el(".plot.series"), traces, layout));
}

function groupItem(group, odd, unfolded) {
  const typical = (f) => sum(group.averages.map((average) => average[f])) / group.averages.length;
  const summary = el("summary.row.odd",
    el("div", el("b", group.name), el("small", `${plural(group.devices, "device")} · ${plural(group.modes.length, "mode")}`)),
    el(".words", muted(group.features.map((name, f) => `${name} ${number(typical(f), 3)}`).join(" · "))),
    el("div", odd.length ? pill(`${count(odd.length)} unlike`, "bad") : pill("all alike", "good")));
  const body = () => [
    el(".figures", group.features.map((_, feature) => peersFigure(group, odd, feature))),
    modesTable(group.features, group.modes),
  ];
  return folded(summary, body, unfolded);
}

function nodesSection({ nodes }) {
  const software = (node) => [
    node.version ? `version ${node.version}` : "version unknown",
    node.settings_version !== null && `settings ${node.settings_version}`,
  ].filter(Boolean).join(", ");
  const tally = new Map();
  for (const node of nodes) tally.set(software(node), (tally.get(software(node)) ?? 0) + 1);
  const commonest = [...tally].sort((a, b) => b[1] - a[1]).slice(0, 6);
  const row = (node) => el(".row.incident",
    el("div", el("b", node.node), el("small", `${plural(node.devices, "device")} · ${count(node.open)} open`)),
    el("div", pill(node.state, NODE_TONES[node.state])),
    el(".words", software(node), node.settings_error && el("span.bad", ` (rejected: ${node.settings_error})`),
      node.problems.map((problem) => el(".warn", problem)),
      node.time && el("small", `last heard ${when(node.time)}`)));
  return section("Nodes", commonest.map(([text, n]) => `${count(n)} on ${text}`).join(" · "),
    longList(nodes, row, (node) => `${node.node} ${node.state} ${software(node)}`, 10));
}

start((fleet) => {
  const away = fleet.nodes.filter((node) => node.state !== "online").length;
  const open = sum(fleet.nodes.map((node) => node.open));
  const oddOf = (group) => fleet.odd.filter((odd) => odd.group === group.id);
  const groupItems = new Map(fleet.groups.map((group, i) => [group.id, groupItem(group, oddOf(group), i < GROUPS_UNFOLDED)]));
  const skipped = Object.entries(fleet.skipped).map(([reason, n]) => `${plural(n, "message")} skipped: ${reason}`);
  const tone = (n) => (n ? "bad" : "good");
  showPage(
    heading("edgeclust fleet", plural(fleet.nodes.length, "node"), when(fleet.time), "times are UTC"),
    tiles(
      [count(away), `of ${plural(fleet.nodes.length, "node")} not online`, tone(away)],
      [count(open), open === 1 ? "open incident" : "open incidents", tone(open)],
      [count(fleet.odd.length), "unlike their peers", tone(fleet.odd.length)],
      [count(fleet.devices), `devices in ${plural(fleet.groups.length, "peer group")}`]),
    openSection(fleet, open),
    away > 0 && nodesSection(fleet),
    oddSection(fleet, groupItems),
    groupItems.size > 0 && section("Peer groups", "Each dot is one device's average. Red ones are unlike the rest in that feature.",
      el(".list", [...groupItems.values()])),
    away === 0 && nodesSection(fleet),
    notesSection(skipped));
});
