// What the server says of the count at the end of a hand.

/**
 * @typedef {[number, number]} Point
 * @typedef {object} CountedCard
 * @property {number} place
 * @property {string | null} card Null if it has no name, or was taken out. A rank alone has no suit.
 * @property {number | null} seat
 * @property {string} origin
 * @property {boolean} tabled
 * @property {boolean} counted
 * @property {boolean} set_aside
 * @property {string | null} doubt
 * @property {string | null} warning
 * @property {string[]} likely
 * @property {number | null} photo
 * @property {Point[] | null} outline In its photo, from the corner of its index along a short side.
 * @typedef {{number: number, source: string | null, size: Point, advice: string[]}} Photo
 * @typedef {{role: string, places: number[], points: number}} Group
 * @typedef {{seat: number | null, number: number | null, set_aside: number | null, groups: Group[], points: number | null, verdict: string | null, mark: string | null}} Row
 * @typedef {object} Outcome
 * @property {boolean} begun
 * @property {number} winner
 * @property {number | null} ender
 * @property {boolean} rummy
 * @property {boolean} all_at_once
 * @property {boolean} double_is_open
 * @property {boolean} declared
 * @property {CountedCard[]} cards
 * @property {Photo[]} photos
 * @property {(Row & {seat: number})[]} rows
 * @property {Row} unowned
 * @property {number[]} awaited
 * @property {{low: number, high: number, places: number[]}} open_aces
 * @property {number | null} most_held
 * @property {number} subtotal
 * @property {number} points
 * @property {number[]} scores
 * @property {string | null} ending
 * @property {string} reckoning
 * @property {string[]} impossible
 * @property {string[]} warnings
 * @property {string | null} picture
 * @typedef {{does: string, did: string, all_at_once: string, doubles: boolean}} Ender
 * @typedef {object} Asks
 * @property {Ender | null} ender
 * @property {string} number
 * @property {number} lowest
 * @property {number} highest
 * @property {boolean} cards
 * @property {boolean} by_seat
 * @property {boolean} everyone
 * @property {boolean} tabled
 * @property {boolean} upcard
 * @property {boolean} scores_each
 * @property {boolean} held_suits
 * @property {boolean} cut
 * @property {string[]} marks
 * @typedef {{id: string, players: string[], asks: Asks, rules: {jokers: number}, hands_played: number, standings: {name: string, total: number}[]}} Match
 * @typedef {{key: string, outcome: Outcome, melds: unknown[], upcard: string | null, reminder: string | null, question: unknown}} Hand
 * @typedef {{match: Match, hand: Hand, way: string, camera: {trouble: string | null}, countdown: number | null, awaits_photo: boolean}} Page
 */

/** How a request names a card, so that it never lands on another. @param {CountedCard} counted */
export function asShown({ place, card, seat }) {
  return { place, card, seat };
}

/** With null, the cards that have no owner. @param {Outcome} outcome @param {number | null} seat */
export function rowOf({ rows, unowned }, seat) {
  return rows.find((row) => row.seat === seat) ?? unowned;
}

/** Differs whenever what is counted for a seat does. @param {Outcome} outcome @param {number | null} seat */
export function fingerprint(outcome, seat) {
  const own = outcome.cards.filter((each) => each.seat === seat && each.counted);
  const { number, mark } = rowOf(outcome, seat);
  return JSON.stringify([number, mark, own.map(({ card, tabled }) => [card, tabled])]);
}

/** Whether the camera can be left to count the cards. @param {Page} page */
export function isWatched({ way, camera }) {
  return way === "camera" && !camera.trouble;
}
