// The recorded searches. A square is row * n + column, and node 0 is the root.

const data = JSON.parse(document.getElementById("data").textContent);
const n = data.n;

const rowOf = (square) => Math.floor(square / n);
const columnOf = (square) => square % n;
const nameOf = (square) => data.files[columnOf(square)] + (n - rowOf(square));
const isLeft = (node, square) => (node.left[rowOf(square)] >> columnOf(square)) & 1;
const figure = (number) => number.toLocaleString("en");

function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** The nodes from the root down to this one. */
function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

/** Nodes come in the order visited. Give each its parent, its running totals and its leaves. */
function link(search) {
  const path = [];
  let deadEnds = 0, solutions = 0, leaf = 0;
  search.nodes.forEach((node, number) => {
    if (node.depth < path.length) leaf += 1; // not a first child, so it starts a new branch
    path.length = node.depth;
    if (node.dead) deadEnds += 1;
    if (node.solved) solutions += 1;
    Object.assign(node, { number, deadEnds, solutions, parent: path.at(-1), firstLeaf: leaf });
    path.push(node);
    for (const above of path) above.lastLeaf = leaf;
  });
  search.last = search.nodes.length - 1;
  search.depth = search.nodes.reduce((most, node) => Math.max(most, node.depth), 1);
}

data.searches.forEach(link);
