// Marks labelled terms in a text. Case, accents, hyphens and common endings make no difference.
import { el } from "../js/api.js";

export const STRENGTHS = [
  { value: 2, name: "Strongly relevant", style: "term relevant strong" },
  { value: 1, name: "Relevant", style: "term relevant" },
  { value: -1, name: "Irrelevant", style: "term irrelevant" },
  { value: -2, name: "Strongly irrelevant", style: "term irrelevant strong" },
];
const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{N}\p{M}]+/gu;
const trees = new WeakMap();

export function termMark(text, strength) {
  const { name, style } = STRENGTHS.find(({ value }) => value === strength);
  return el("mark", { class: style, title: name }, text);
}

/** The text as strings and marks. Where terms overlap, the longest wins. */
export function highlighted(text, terms) {
  if (!terms.length) return [text];
  if (!trees.has(terms)) trees.set(terms, treeOf(terms));
  const words = [...text.matchAll(WORD)];
  const roots = words.map(([word]) => root(word));
  const parts = [];
  let written = 0;
  for (let first = 0; first < words.length; first++) {
    let branch = trees.get(terms), found;
    for (let last = first; (branch = branch.get(roots[last])); last++) {
      if (branch.strength) found = { last, strength: branch.strength };
    }
    if (!found) continue;
    const start = words[first].index, end = words[found.last].index + words[found.last][0].length;
    parts.push(text.slice(written, start), termMark(text.slice(start, end), found.strength));
    [written, first] = [end, found.last];
  }
  return [...parts, text.slice(written)];
}

function treeOf(terms) {
  const tree = new Map();
  for (const { text, strength } of terms) {
    let branch = tree;
    for (const key of (text.match(WORD) ?? []).map(root)) {
      branch = branch.get(key) ?? branch.set(key, new Map()).get(key);
    }
    branch.strength = strength;
  }
  return tree;
}

function root(word) {
  const plain = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/(?<=...)(ies|ied|y|ing|ed|es|e|(?<!s)s)$/, "");
}
