/** @import { Game, Pictures } from "../types.js" */
import { BoardView, centreOf } from "../board-view.js";
import { byId, setText, svg } from "../dom.js";
import { keyOf } from "./shading.js";

const HOW_TO = "Pick a square to say what it does.";
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The draft's board, on which squares are picked by pointer or keyboard. */
export class BoardEditor {
  #frame = byId("design-board");
  #onPick;
  /** @type {Game | null} */
  #game = null;
  /** @type {Pictures | null} */
  #pictures = null;
  /** @type {BoardView | null} */
  #view = null;
  #shownMarkup = "";
  #rings = svg("g");
  /** @type {number | null} */
  #picked = null;
  #cursor = 0;
  /** What was last changed, to be said once the board shows it. */
  #news = "";

  /** @param {(square: number | null) => void} onPick null for Escape */
  constructor(onPick) {
    this.#onPick = onPick;
    byId("views").addEventListener("change", () => this.#draw());
    this.#frame.addEventListener("keydown", (event) => this.#press(event));
    this.#frame.addEventListener("click", ({ target }) => {
      if (target instanceof SVGRectElement && target.dataset.square) this.#pick(Number(target.dataset.square));
    });
    say(HOW_TO);
  }

  /** @param {Game} game */
  show(game) {
    const { lowest, start, goal } = game.board;
    const isFirst = !this.#game;
    this.#game = game;
    this.#pictures = null;
    say(this.#news || HOW_TO);
    this.#news = "";
    if (isFirst || this.#cursor < lowest || this.#cursor > goal) this.#cursor = start;
    this.#draw();
    this.#revealCursor();
  }

  clear() {
    this.#game = null;
    this.#view = null;
    this.#shownMarkup = "";
    this.#frame.replaceChildren();
  }

  /** @param {Pictures | null} pictures the analysis of the game last shown */
  shade(pictures) {
    this.#pictures = pictures;
    this.#draw();
  }

  /** @param {number | null} square to be ringed */
  mark(square) {
    this.#picked = square;
    this.#drawRings();
  }

  /** @param {string} news said now, and still once the next board is shown */
  tell(news) {
    this.#news = news;
    say(news);
  }

  /** @param {string} [request] what to pick next */
  prompt(request = HOW_TO) {
    this.#news = "";
    say(request);
  }

  focus() {
    this.#frame.focus();
  }

  #draw() {
    if (!this.#game) return;
    const { board, actions } = this.#game;
    const [plain, landings, strategy] = byId("views").querySelectorAll("input");
    if (!plain || !landings || !strategy) return;
    strategy.disabled = actions.length === 1;
    if (strategy.disabled && strategy.checked) plain.checked = true;

    const shaded = landings.checked ? this.#pictures?.landings : strategy.checked ? this.#pictures?.strategy : null;
    const { svg: markup, note } = shaded ?? board;
    const words = plain.checked || shaded ? note : "This view needs the game to be solved.";
    byId("design-board-note").replaceChildren(...(shaded ? [keyOf(shaded), words] : [words]));
    if (markup !== this.#shownMarkup) {
      this.#shownMarkup = markup;
      this.#view = new BoardView(this.#frame, board, markup);
      this.#view.root.append(this.#rings);
    }
    this.#drawRings();
  }

  #drawRings() {
    const ring = (/** @type {string} */ kind, /** @type {number | null} */ square) => {
      const { lowest = 0, goal = -1 } = this.#game?.board ?? {};
      const tile =
        square === null || square < lowest || square > goal ? undefined : this.#view?.tile(square).cloneNode();
      if (!(tile instanceof SVGRectElement)) return [];
      tile.setAttribute("class", `ring ${kind}`);
      tile.removeAttribute("data-square");
      return [tile];
    };
    this.#rings.replaceChildren(...ring("picked", this.#picked), ...ring("cursor", this.#cursor));
  }

  #revealCursor() {
    this.#view?.reveal(centreOf(this.#view.tile(this.#cursor)));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const direction = ARROWS[event.key];
    if (direction) this.#moveCursor(direction);
    else if (event.key === "Enter" || event.key === " ") this.#pick(this.#cursor);
    else if (event.key === "Escape") this.#onPick(null);
    else return;
    event.preventDefault();
  }

  /**
   * Moves to the nearest tile that lies that way.
   * @param {[number, number]} direction
   */
  #moveCursor([right, down]) {
    if (!this.#view) return;
    let nearest = this.#view.tile(this.#cursor);
    let least = Infinity;
    const here = centreOf(nearest);
    for (const tile of this.#view.tiles) {
      const { x, y } = centreOf(tile);
      const isThatWay = down === 0 ? y === here.y && (x - here.x) * right > 0 : (y - here.y) * down > 0;
      const distance = Math.hypot(x - here.x, y - here.y);
      if (isThatWay && distance < least) [nearest, least] = [tile, distance];
    }
    this.#cursor = Number(nearest.dataset.square);
    this.#drawRings();
    this.#revealCursor();
    say(`Square ${nearest.textContent || this.#cursor}`);
  }

  /** @param {number} square */
  #pick(square) {
    if (!this.#game) return;
    this.#cursor = square;
    this.#drawRings();
    if (this.#game.board.group > 1) say("The squares of this board are grouped, so write their rules in the file.");
    else this.#onPick(square);
  }
}

/** @param {string} line */
function say(line) {
  setText(byId("jump-help"), line);
}
