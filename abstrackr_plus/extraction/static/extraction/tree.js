// A word tree that is wider than the page opens with its root in the middle.
document.querySelectorAll(".word-tree").forEach((tree) => {
  const root = tree.querySelector(".root");
  tree.scrollLeft = root.offsetLeft + root.offsetWidth / 2 - tree.clientWidth / 2;
});
