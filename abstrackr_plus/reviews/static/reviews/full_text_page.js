import { fullTextPanel } from "./full_text_panel.js";

const place = document.getElementById("full-text");
const { review, citation, title } = place.dataset;
// The state beside the panel follows from the change too.
const options = { readOnly: "readOnly" in place.dataset, onChange: () => location.reload() };
place.append(fullTextPanel(review, { id: citation, title }, options));
