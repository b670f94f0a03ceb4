// Swiping by touch or pen. A mouse is left free to select terms.
const FAR_PX = 90;

/** `answers` maps left, right or up to a label. `onSwipe` gets the label. */
export function swipeable(area, answers, onSwipe) {
  let start = null;

  function answerAt({ clientX, clientY }) {
    const [across, down] = [clientX - start.clientX, clientY - start.clientY];
    if (!getSelection().isCollapsed) return undefined;
    if (Math.abs(across) > Math.max(FAR_PX, 2 * Math.abs(down))) return answers[across > 0 ? "right" : "left"];
    return -down > Math.max(FAR_PX, 2 * Math.abs(across)) ? answers.up : undefined;
  }

  function end() {
    start = null;
    delete area.dataset.swipe;
    area.style.translate = "";
  }

  area.addEventListener("pointerdown", (event) => {
    // A second finger means zooming.
    if (event.pointerType !== "mouse" && event.isPrimary) start = event;
    else end();
  });
  area.addEventListener("pointermove", (event) => {
    if (!start) return;
    if (answers.right) area.style.translate = `${(event.clientX - start.clientX) / 3}px`;
    area.dataset.swipe = answerAt(event) ?? "";
  });
  area.addEventListener("pointerup", (event) => {
    const answer = start && answerAt(event);
    end();
    if (answer) onSwipe(answer);
  });
  area.addEventListener("pointercancel", end);
}
