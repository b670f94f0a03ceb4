// The Explore page: puts its parts together, and comes back to what the address remembers.
import { shortcuts } from "../reviews/screening/keys.js";
import { showList, step } from "./lists.js";
import "./map.js";
import "./pane.js";
import { resumeSearch } from "./search.js";
import "./selection.js";
import { byId, choose, decides, keys, recalled } from "./state.js";

showList(decides && (recalled("list") || !recalled("q")) ? "suggested" : "results");
resumeSearch();
if (Number(recalled("citation"))) choose(Number(recalled("citation")));

Object.assign(keys, {
  "/": () => byId("search").elements.q.select(),
  j: () => step(1),
  k: () => step(-1),
  "?": () => byId("keys").showModal(),
});
shortcuts(keys);
