// Draws a citation. Pages that use it also load citation.css.
import { el } from "../js/api.js";
import { highlighted } from "./highlights.js";

const DESIGNS = { trial: "Randomised trial", review: "Systematic review" };
const USUAL_HEADINGS =
  "Background|Introduction|Objectives?|Aims?|Purpose|Context|Importance|Design|Setting|Participants|Patients|" +
  "Interventions?|(?:Materials? and |Patients and )?[Mm]ethods?|Main outcome measures?|Results|Findings|" +
  "Limitations|Discussion|Interpretation|Conclusions?|Funding|Trial registration";
const HEADING = new RegExp(`(?:^|(?<=[.!?)]) +)([A-Z][A-Z ,&/'()-]{2,45}[A-Z)]|AIM|${USUAL_HEADINGS}) ?: +`);
const MOST_AUTHORS = 8;

export function citationView(citation, terms = []) {
  const { title, abstract, keywords } = citation;
  return el(
    "article",
    { class: "citation", "data-citation": citation.id },
    el("h2", { class: "citation-title" }, highlighted(title || "Untitled citation", terms)),
    byline(citation),
    el("div", { class: "reading" }, abstract ? sections(abstract, terms) : noAbstract()),
    keywords.length > 0 &&
      el("p", { class: "citation-keywords" }, el("strong", {}, "Keywords "), keywordList(keywords, terms)),
  );
}

function byline({ authors, journal, year, pmid, doi, design }) {
  const names = authors.slice(0, MOST_AUTHORS).join("; ") + (authors.length > MOST_AUTHORS ? " and others" : "");
  const source = [journal, year].filter(Boolean).join(", ");
  return el(
    "div",
    { class: "citation-byline" },
    names && el("div", {}, names),
    el(
      "div",
      { class: "row" },
      source && el("cite", {}, source),
      designBadge(design),
      pmid && outsideLink(`https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(pmid)}/`, "PubMed"),
      doi && outsideLink(`https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`, "DOI"),
    ),
  );
}

export function designBadge(design) {
  return DESIGNS[design] && el("span", { class: "badge info" }, DESIGNS[design]);
}

function outsideLink(href, text) {
  return el("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

function sections(abstract, terms) {
  return abstract.split(/\n+/).flatMap((paragraph) => {
    // Splitting on a pattern with one group gives text, heading, text, heading, text, ...
    const parts = ["", ...paragraph.split(HEADING)];
    const drawn = [];
    for (let at = 0; at < parts.length; at += 2) {
      const [heading, text] = parts.slice(at, at + 2);
      const label = heading && el("strong", { class: "citation-heading" }, `${heading} `);
      if (heading || text.trim()) drawn.push(el("p", {}, label, highlighted(text, terms)));
    }
    return drawn;
  });
}

function noAbstract() {
  return el("p", { class: "muted" }, "This citation has no abstract.");
}

function keywordList(keywords, terms) {
  return keywords.map((keyword, index) => [index > 0 && " · ", highlighted(keyword, terms)]);
}
