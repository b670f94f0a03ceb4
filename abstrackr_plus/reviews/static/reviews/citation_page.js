// Draws a citation's own page as the screening page draws it.
import { citationView } from "./citation.js";

const data = document.querySelector("#citation-text");
const { citation, terms } = JSON.parse(data.textContent);
data.replaceWith(citationView(citation, terms));
