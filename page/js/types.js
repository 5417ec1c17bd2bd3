// The shapes of the JSON interface, for the type checker. The browser never loads this file.

/** @typedef {{ name: string, text: string }} RulesText */
/** @typedef {{ games: RulesText[], featured: number | null, blank: RulesText, covers: Covers }} Catalog */
/** @typedef {Record<string, Cover | undefined>} Covers */
/** @typedef {{ line: number, column: number, length: number }} Place */
/** @typedef {{ message: string, place: Place | null, help?: string | null, level?: string, code?: string }} Problem */
/** @typedef {{ name: string, notation: string, dice: number, sides: number | null, cards: Cards | null }} Action */
/** @typedef {[face: number, copies: number][]} Cards */
/** @typedef {{ from: number, to: number }} Jump */
/** @typedef {{ name: string, value: string }} Constant */
/** @typedef {{ game: Game, lists: Constant[], texts: Texts, sheet: string | null }} Described */
/** @typedef {Record<string, string | undefined>} Texts */

/**
 * @typedef {object} Board
 * @property {number} lowest
 * @property {number} start
 * @property {number} goal
 * @property {number} home
 * @property {number} tokens
 * @property {number | null} wall
 * @property {[number, number] | null} shared
 * @property {number | null} ring
 * @property {number | null} arms
 * @property {number[][] | null} routes
 * @property {number} columns
 * @property {number} group
 * @property {string} note
 * @property {string} svg
 */

/**
 * @typedef {object} Looks
 * @property {string} theme
 * @property {string[]} creatures
 * @property {boolean} scores
 * @property {boolean} pot
 * @property {{ name: string, label: string, on: boolean }[]} switches
 */

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} about
 * @property {number} players
 * @property {number} max_players
 * @property {Looks} looks
 * @property {boolean | null} chains
 * @property {boolean} has_choices
 * @property {boolean} winnable
 * @property {string[]} words
 * @property {Action[]} actions
 * @property {string[]} strategies
 * @property {Constant[]} constants
 * @property {Jump[]} jumps
 * @property {Board} board
 */

/**
 * What the lobby needs of a game. A built-in game of scores has only this much until it is played.
 * @typedef {Partial<Game> & Pick<Game, CoverField>} Cover
 * @typedef {"name" | "about" | "players" | "max_players" | "looks" | "has_choices" | "strategies"} CoverField
 */

/** @typedef {{ name: string, bot: boolean, strategy?: string }} NewSeat */
/** @typedef {NewSeat & Progress} Seat */
/** @typedef {{ action: string, from: number, to: number, captures: number, does: string[] }} TokenMove */
/** @typedef {Record<string, number>} Variables */

/**
 * @typedef {object} Progress
 * @property {number} square
 * @property {number[]} tokens
 * @property {number} route
 * @property {number[]} walls
 * @property {number} skip
 * @property {boolean} held
 * @property {boolean} out
 * @property {number | null} place
 * @property {number | null} pot
 * @property {Variables} variables
 */

/**
 * @typedef {object} Race
 * @property {Seat[]} seats
 * @property {number} to_move
 * @property {boolean} must_miss
 * @property {string[]} offered
 * @property {TokenMove[]} moves
 * @property {{ name: string, left: number, cards: number }[]} decks
 * @property {{ rule: string, asks: string | null, square: number } | null} question
 * @property {number} turns
 * @property {boolean} over
 * @property {number[]} winners
 * @property {string | null} ending
 * @property {string} save
 */

/** @typedef {{ game: Game, race: Race }} OpenGame */
/** @typedef {{ action: string | null, move: number, dice: number[], label?: string | null }} Throw */

/**
 * @typedef {object} Beat
 * @property {number} seat
 * @property {string | null} says
 * @property {string | null} because
 * @property {"walk" | "jump" | "stay"} motion
 * @property {number | null} [from]
 * @property {number[]} path
 * @property {string | null} [icon]
 * @property {boolean} [overshoots]
 * @property {Throw | null} [throw]
 */

/** @typedef {{ beats: Beat[], race: Race }} Played */

/**
 * @typedef {object} Hint
 * @property {string} action
 * @property {number | null} turns_left
 * @property {number | null} fewest_turns
 * @property {number | null} finish_chance
 * @property {number | null} risk
 * @property {boolean} best
 */

/** @typedef {{ action: string, win_chance: number, best: boolean }} Chance */
/** @typedef {{ cost: number, says: string }} Mistake */
/** @typedef {Pick<Outlook, "sample" | "finish_chance" | "wins" | "assumes">} Odds */
/** @typedef {{ chances: Chance[] | null, odds: Odds | null, refusal: string | null, mistake: Mistake | null }} Duel */

/** @typedef {{ svg: string, note: string, key: { class: string, meaning: string }[] }} ShadedBoard */

/**
 * @typedef {object} Pictures
 * @property {string | null} length
 * @property {string | null} wins
 * @property {ShadedBoard | null} landings
 * @property {ShadedBoard | null} strategy
 */

/**
 * @typedef {object} Outlook
 * @property {{ games: number, cut_off: number, seed: number } | null} sample
 * @property {number} finish_chance
 * @property {number[]} wins
 * @property {string | null} fairness
 * @property {string | null} advice
 * @property {{ mean: number, error?: number, se?: number | null } | null} turns
 * @property {string[]} notes
 * @property {string | null} assumes
 * @property {Pictures | null} pictures
 */

/** @typedef {({ rules: RulesText } | { save: string }) & { brief?: boolean, perfect?: boolean }} Question */

/**
 * @typedef {object} Answers
 * @property {{ part: string, turns: string, remark: string }[] | null} impact
 * @property {ShadedBoard | null} visits
 * @property {string | null} within
 * @property {string | null} drama
 * @property {string | null} head_start
 */

/**
 * @typedef {"nothing" | "again" | "safe"
 *   | { jump: number } | { move: number } | { skip: number } | { card: number[] }} Purpose
 */

/** @typedef {{ at: number, does: Purpose | null, name?: string, icon?: string }} SquareDesign */
/** @typedef {{ section: string, key: string, help: string, example: string }} Key */
/** @typedef {{ rules: RulesText, goal: number, players: number, minutes: number, pace: number, tune: boolean }} Wish */

/**
 * @typedef {{ set: Constant }
 *   | { square: SquareDesign }
 *   | { text: { key: string, value: string } }
 *   | { dice: { action: string, value: string } }
 *   | { deck: { action: string, value: string } }
 *   | { chain: { value: boolean } }
 *   | { trim: {} }} Edit
 */

/**
 * Each route's request and answer.
 * @typedef {object} Routes
 * @property {[undefined, Catalog]} games
 * @property {[{ rules: RulesText, sheet?: boolean }, Described]} describe
 * @property {[{ rules: RulesText }, { findings: Problem[] }]} check
 * @property {[{ rules: RulesText, edit: Edit }, { rules: RulesText }]} edit
 * @property {[{ save: string }, { rules: RulesText }]} rules
 * @property {[{ rules: RulesText, seats: NewSeat[], places: boolean }, OpenGame]} start
 * @property {[{ save: string }, OpenGame]} resume
 * @property {[{ save: string, rotate: boolean }, OpenGame]} restart
 * @property {[{ save: string, action?: string }, Played]} move
 * @property {[{ save: string, action?: string }, { hints: Hint[], missed: string | null }]} hint
 * @property {[{ save: string, action?: string }, Duel]} duel
 * @property {[Question, Outlook]} analyze
 * @property {[Question, Outlook]} simulate
 * @property {[undefined, { keys: Key[] }]} keys
 * @property {[{ rules: RulesText, at: number }, { square: SquareDesign, words: string | null }]} square
 * @property {[Wish, { rules: RulesText, turns: number, says: string }]} invent
 * @property {[{ rules: RulesText, within?: number }, Answers]} questions
 * @property {[{ rules: RulesText }, { html: string }]} report
 * @property {[{ rules: RulesText, pace: number }, { svg: string }]} sheet
 */

/**
 * What stands behind the page: a server, or workers in the browser.
 * @typedef {object} Host
 * @property {(route: keyof Routes, request: string | undefined, signal?: AbortSignal) => Promise<any>} send
 * @property {string} address where a shared link leads
 * @property {string} [linkNote] what to know of such a link
 * @property {(rules: RulesText, title: string) => Promise<string>} [asPage] one HTML file that plays these rules
 */

export {};
