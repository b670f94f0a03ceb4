// Pan, zoom, brush and pick on a plot, by mouse, touch and keyboard.
const CLICK_PX = 5;
const STEP_PX = 60;

export function followGestures(plot, { isBrushing, onBrush, onPick, onHover }) {
  const { canvas } = plot;
  const pointers = new Map();
  let drag = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    // A second finger turns whatever the first began into a pinch.
    drag = pointers.size === 1 ? { from: place(event), brushing: isBrushing() || event.shiftKey, moved: false } : null;
    plot.setFrame(null);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), place(event)];
    if (!was) return onHover(plot.idAt(now));
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) return plot.zoomBy(distance(now, other) / (distance(was, other) || 1), other);
    if (!drag) return;
    drag.moved ||= distance(drag.from, now) > CLICK_PX;
    if (drag.brushing) plot.setFrame([drag.from, now]);
    else plot.panBy(now.x - was.x, now.y - was.y);
  });

  function end(event) {
    pointers.delete(event.pointerId);
    if (drag && event.type === "pointerup") {
      const picked = !drag.moved && plot.idAt(place(event));
      if (picked) onPick(picked);
      else if (drag.brushing) onBrush(plot.idsWithin(drag.from, place(event)));
    }
    drag = null;
    plot.setFrame(null);
  }
  canvas.addEventListener("pointerup", end);
  canvas.addEventListener("pointercancel", end);
  canvas.addEventListener("pointerleave", () => onHover(null));

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      plot.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002)), place(event));
    },
    { passive: false },
  );
  followKeys(plot, onBrush);
}

function followKeys(plot, onBrush) {
  const keys = {
    ArrowLeft: () => plot.panBy(STEP_PX, 0),
    ArrowRight: () => plot.panBy(-STEP_PX, 0),
    ArrowUp: () => plot.panBy(0, STEP_PX),
    ArrowDown: () => plot.panBy(0, -STEP_PX),
    "+": () => plot.zoomBy(1.6),
    "=": () => plot.zoomBy(1.6),
    "-": () => plot.zoomBy(1 / 1.6),
    0: () => plot.fit(),
    Enter: () => onBrush(plot.idsWithin({ x: 0, y: 0 }, { x: plot.width, y: plot.height })),
    Escape: () => onBrush([]),
  };
  plot.canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // Elsewhere on the page the arrows decide.
    event.stopPropagation();
    keys[event.key]();
  });
}

const place = ({ offsetX, offsetY }) => ({ x: offsetX, y: offsetY });
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
