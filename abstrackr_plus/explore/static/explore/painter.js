// Paints a plot. Points are written straight into pixels: a canvas call for each would crawl at 50,000.
const CELLS = 64;
const RIM = 2;
const EXTENT = 65536;
const LIFT_PX = 18;
const FADED = 0.14;

export class Painter {
  #plot; #context; #image; #shade = {};
  #layer = document.createElement("canvas");

  constructor(plot) {
    this.#plot = plot;
    this.#context = plot.canvas.getContext("2d");
  }

  paint() {
    const { canvas, width, height, view, map, zoom } = this.#plot;
    const ratio = Math.min(devicePixelRatio, 2);
    this.#resize(Math.round(width * ratio), Math.round(height * ratio));
    const { color: text, backgroundColor: ground, fontFamily: font } = getComputedStyle(canvas);
    const colours = { text, ground };
    for (const swatch of document.querySelectorAll("[data-colour]")) {
      colours[swatch.dataset.colour] = getComputedStyle(swatch).backgroundColor;
    }
    // Larger where each point has more room.
    const radius = Math.min(0.17 * zoom ** 0.75 * Math.sqrt((width * height) / map.points.id.length), 4);
    // Until something is read, no region stands out from another.
    const untouched = map.regions.map(({ read }) => !read && map.regions.some((region) => region.read));
    const context = this.#context;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, width, height);
    const [cell, side] = [1, CELLS + 2 * RIM].map((cells) => (cells * view.scale * EXTENT) / CELLS);
    context.drawImage(this.#shading(untouched, colours.untouched), view.left - RIM * cell, view.top - RIM * cell, side, side);
    this.#stampPoints(["unread", "irrelevant"], colours, radius * ratio, ratio);
    this.#markListed(colours, 2 * radius + 3);
    this.#nameRegions(untouched, colours, font);
    this.#stampPoints(["undecided", "relevant"], colours, radius * ratio, ratio);
    this.#markChoice(colours, 2 * radius + 7);
  }

  #resize(width, height) {
    if (this.#image?.width === width && this.#image.height === height) return;
    for (const canvas of [this.#plot.canvas, this.#layer]) Object.assign(canvas, { width, height });
    this.#image = new ImageData(width, height);
  }

  #stampPoints(names, colours, radius, ratio) {
    const { points, statuses, designs } = this.#plot.map;
    const { selected, view } = this.#plot;
    const { x, y, status, design } = points;
    const { width, height, data } = this.#image;
    const pixels = new Uint32Array(data.buffer).fill(0);
    const [scale, left, top] = [view.scale * ratio, view.left * ratio, view.top * ratio];
    const review = designs.indexOf("review");
    for (const name of names) {
      const [code, colour] = [statuses.indexOf(name), packed(colours[name])];
      // A few decided citations must not be lost among many unread.
      const room = 0.07 * Math.sqrt((width * height) / status.reduce((count, other) => count + (other === code), 1));
      const size = name === "unread" ? radius : Math.max(radius, Math.min(room, 2.5 * ratio)) + (name === "relevant") * ratio / 2;
      const [square, ring, edge] = [squareOf(size, width), ringOf(size + 1.3 * ratio, ratio, width), size + 3 * ratio];
      // The unread are sheer, so that a crowd of them looks denser than a few.
      const opacity = name === "unread" ? Math.min(70 + 50 * radius, 170) : 255;
      for (let row = 0; row < x.length; row++) {
        if (status[row] !== code) continue;
        const across = x[row] * scale + left, down = y[row] * scale + top;
        if (across < edge || down < edge || across > width - edge || down > height - edge) continue;
        const centre = (down | 0) * width + (across | 0);
        const stamp = design[row] === review ? ring : square;
        const added = !selected ? opacity : selected[row] ? 255 : (opacity * FADED) | 0;
        for (let at = 0; at < stamp.length; at++) {
          const pixel = centre + stamp[at];
          pixels[pixel] = colour | (Math.min((pixels[pixel] >>> 24) + added, 255) << 24);
        }
      }
    }
    this.#layer.getContext("2d").putImageData(this.#image, 0, 0);
    this.#context.drawImage(this.#layer, 0, 0, width / ratio, height / ratio);
  }

  /** A coarse picture of where the untouched regions lie, which scaling blurs into a glow. */
  #shading(untouched, colour) {
    const { map } = this.#plot;
    const key = `${untouched} ${colour}`;
    if (this.#shade.map === map && this.#shade.key === key) return this.#shade.canvas;
    const { x, y, region } = map.points;
    const side = 4 * (CELLS + 2 * RIM);
    const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const cell = (value) => Math.floor((value * CELLS) / EXTENT);
    const cells = new Set(region.flatMap((number, row) => (untouched[number] ? cell(y[row]) * CELLS + cell(x[row]) : [])));
    const context = canvas.getContext("2d");
    context.fillStyle = colour;
    context.translate(4 * RIM, 4 * RIM);
    for (const number of cells) {
      context.beginPath();
      context.arc(4 * (number % CELLS) + 2, 4 * Math.floor(number / CELLS) + 2, 5.5, 0, 2 * Math.PI);
      context.fill();
    }
    this.#shade = { map, key, canvas };
    return canvas;
  }

  /** The untouched and the large come first, and a name that would cover another waits for a closer view. */
  #nameRegions(untouched, colours, font) {
    const { map, width, height, zoom } = this.#plot;
    const context = this.#context;
    Object.assign(context, { font: `600 12px ${font}`, textAlign: "center", textBaseline: "middle" });
    const regions = map.regions.map((region, number) => ({ ...region, untouched: untouched[number] }));
    const placed = [];
    for (const region of regions.sort((one, other) => other.untouched - one.untouched || other.size - one.size)) {
      const name = region.terms.slice(0, zoom < 1.5 ? 2 : 3).join(", ");
      const [across, down] = this.#placeOf(region.x, region.y);
      if (!name || across < 0 || across > width || down < 0 || down > height) continue;
      // Off the middle, so that it does not hide a tight cluster.
      const y = down + (down > height / 2 ? -LIFT_PX : LIFT_PX);
      const half = context.measureText(name).width / 2 + 4;
      const x = Math.min(Math.max(across, half), width - half);
      if (placed.some((other) => Math.abs(other.x - x) < other.half + half + 2 && Math.abs(other.y - y) < 20)) continue;
      placed.push({ x, y, half });
      Object.assign(context, { fillStyle: region.untouched ? colours.untouched : colours.ground, globalAlpha: 0.82 });
      context.beginPath();
      context.roundRect(x - half, y - 8, 2 * half, 16, 4);
      context.fill();
      Object.assign(context, { fillStyle: colours.text, globalAlpha: 1 });
      context.fillText(name, x, y);
    }
  }

  #markListed(colours, reach) {
    const { map, listed } = this.#plot;
    const context = this.#context;
    Object.assign(context, { strokeStyle: colours.listed, lineWidth: 1.5 });
    context.beginPath();
    for (const row of listed) {
      const [x, y] = this.#placeOf(map.points.x[row], map.points.y[row]);
      context.moveTo(x - reach, y);
      for (const corner of [[x, y - reach], [x + reach, y], [x, y + reach]]) context.lineTo(...corner);
      context.closePath();
    }
    context.stroke();
  }

  #markChoice(colours, reach) {
    const { map, chosen, frame } = this.#plot;
    const context = this.#context;
    Object.assign(context, { strokeStyle: colours.text, lineWidth: 2 });
    context.beginPath();
    if (chosen !== undefined) context.arc(...this.#placeOf(map.points.x[chosen], map.points.y[chosen]), reach, 0, 2 * Math.PI);
    if (frame) context.rect(frame[0].x, frame[0].y, frame[1].x - frame[0].x, frame[1].y - frame[0].y);
    context.stroke();
  }

  #placeOf(x, y) {
    const { scale, left, top } = this.#plot.view;
    return [x * scale + left, y * scale + top];
  }
}

function packed(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  return red | (green << 8) | (blue << 16);
}

/** A shape is the offsets of its pixels from its centre, in an image of some width. */
function shapeOf(reach, width, covers) {
  const offsets = [];
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) if (covers(across, down)) offsets.push(down * width + across);
  }
  return Int32Array.from(offsets);
}

function squareOf(radius, width) {
  const side = Math.max(Math.round(2 * radius), 1);
  const inside = (offset) => -side / 2 <= offset && offset < side / 2;
  return shapeOf(side, width, (across, down) => inside(across) && inside(down));
}

function ringOf(radius, thickness, width) {
  return shapeOf(Math.ceil(radius + thickness), width, (across, down) => Math.abs(Math.hypot(across, down) - radius) <= 0.7 * thickness);
}
