// The data that `../data.rs` writes into the page. This file holds only types, and is not part of
// the page. A number named for an event, scope, component or test is its place in that list.

/**
 * @typedef {object} Page
 * @property {string} version of the command
 * @property {{ state: "passed" | "failed" | "none", headline: string }} verdict
 * @property {boolean} countsGenerated the gates count planned tests, so "written" includes those, and
 *   "generated" is only random walks
 * @property {Application[]} applications
 */

/**
 * @typedef {object} Application
 * @property {string} name
 * @property {string} summary
 * @property {string[]} notes
 * @property {Criterion[]} criteria
 * @property {Gate[]} gates
 * @property {{ title: string, entries: { text: string, subject: string[] }[], total: number }[]} changes
 * @property {Table[]} tables
 * @property {Graph} graph
 * @property {Gap[]} gaps
 * @property {Gap[]} relatedGaps
 * @property {Component[]} components
 * @property {ScopeView[]} scopes
 * @property {UiEvent[]} events
 * @property {string[]} relations why pairs are related
 * @property {Test[]} tests
 * @property {Section[]} findings
 * @property {Image[]} images
 * @property {string} picturesNote why there are no pictures, if there are none
 * @property {Skeleton} skeleton
 */

/** @typedef {{ fraction: string, percent: string, share: number, full: boolean }} Share */
/** @typedef {Share & { generated?: Share }} Figure */

/**
 * @typedef {object} Criterion
 * @property {string} title
 * @property {string} meaning
 * @property {Figure} figure
 * @property {{ gained: number, lost: number } | null} change
 */

/** @typedef {{ title: string, status: "passed" | "failed" | "skipped", summary: string, failures: Finding[] }} Gate */
/** @typedef {{ name: string, component: number | null, cells: (Figure | null)[] }} Row */
/** @typedef {{ title: string, meaning: string, columns: string[], rows: Row[] }} Table */

/**
 * @typedef {object} Gap
 * @property {number[]} events
 * @property {number[]} subject the events without the menus between them
 * @property {string} reason
 * @property {number[] | null} route a test that closes it, with the steps that enable it
 * @property {string | null} place
 */

/**
 * @typedef {object} Graph
 * @property {[number, number]} size
 * @property {Rect[]} nodes one for each component
 * @property {{ from: number, to: number, path: string, at: [number, number], figure: Figure }[]} links
 */

/** @typedef {[left: number, top: number, width: number, height: number]} Rect */
/** @typedef {{ name: string, events: Figure | null, pairs: Figure | null, scopes: number[] }} Component */

/**
 * A component's own events, or those of one of its menus or windows.
 * @typedef {object} ScopeView
 * @property {string} title
 * @property {"root" | "dialog" | "menu" | "window"} kind
 * @property {number} component
 * @property {number[]} events
 * @property {{ image: number, outlines: [event: number, rect: Rect][] }} [picture]
 */

/** @typedef {{ url: string, size: [number, number] }} Image */

/**
 * @typedef {object} UiEvent
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {number} scope
 * @property {number} count
 * @property {number} generatedCount
 * @property {Tests} tests
 * @property {string} followers the state of the pair with each event, as runs of a letter and a count
 * @property {Record<"written" | "generated" | "missed" | "blocked", number>} pairs
 * @property {Record<number, Tests>} [pairTests] by the second event
 * @property {Record<number, string>} [reasons] why pairs are blocked or excluded, from a second event on
 * @property {string} [related] a bit for each event that uses state which this one changes, in base 64
 * @property {Record<number, number | null>} [relations] why, from a second event on, as a place in `relations`
 * @property {Record<number, string>} [performedAcross] the letters of related pairs across menus that are not missed
 * @property {Steps} [stepsAcross] as if menus were skipped
 * @property {string} [excluded] the reason
 * @property {boolean} skipped it opens a menu, and menus are skipped
 * @property {number[]} menus the skipped ones that have to be opened for it
 * @property {number[] | null} route a shortest test that ends with it
 * @property {{ before: number[] | null, next: number[] }[]} detours for pairs that `route` does not lead to
 * @property {string} code the lines of a test skeleton that perform it
 * @property {Source} [source]
 */

/** @typedef {Pick<UiEvent, "menus" | "route" | "detours">} Steps */
/** @typedef {[total: number, ...tests: number[]]} Tests */

/**
 * @typedef {object} Source
 * @property {string} place
 * @property {number} line
 * @property {number} first the number of the first of `lines`
 * @property {string[]} lines
 * @property {string} [note] why there are no lines
 */

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {string} origin
 * @property {boolean} failed
 * @property {number} steps
 * @property {number[][]} recordings which may be cut short
 * @property {number[][]} alone the events and pairs that no other test covers; may be cut short
 * @property {number} aloneTotal
 */

/**
 * @typedef {object} Finding
 * @property {string} title
 * @property {string[]} subject the ids of the event or pair that the title leads to
 * @property {string | null} detail
 * @property {string | null} place
 * @property {string[]} steps gestures in words, where they say more than the events
 * @property {string[]} events ids
 * @property {string[][]} cases the ids of the events and pairs that it holds for
 * @property {string[]} tests names
 * @property {string | null} help
 * @property {string | null} code
 */

/** @typedef {{ title: string, meaning: string, urgent: boolean, entries: Finding[] }} Section */
/** @typedef {{ beforeName: string, beforeSteps: string, tail: string }} Skeleton */

/** @typedef {"written" | "generated" | "missed" | "blocked" | "excluded" | "impossible"} PairState */
/** @typedef {"covered" | "partial" | "generated" | "never" | "excluded"} EventState */

/**
 * A rendered view. `select` shows a new selection without rendering it again.
 * @typedef {{ element: HTMLElement, select?: () => void }} View
 */

export {};
