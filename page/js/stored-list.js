import { PREFIX, warnOfNoStorage } from "./storage.js";

/** Past this many, the oldest of those that hold no work are dropped. Work is only ever removed by its owner. */
const MAX_SPARE_ENTRIES = 5;
/** How long a removed one can be brought back. */
const REMOVED_KEPT_MS = 7 * 24 * 3600_000;

/**
 * @template Value
 * @typedef {{ key: string, changed: number, value: Value, removed?: number }} Entry
 */

/**
 * Games or drafts that outlive a reload, of which a tab has one open. Each has a key of its own, so beginning another
 * overwrites none. Tabs that have the same one open follow each other, and a new tab opens the latest.
 * @template Value
 */
export class StoredList {
  /** @type {Entry<Value>} */
  current;
  #name;
  #holdsWork;
  #onChange;

  /**
   * @param {string} name
   * @param {Value} initial to open if there is none
   * @param {(value: Value) => boolean} holdsWork
   * @param {(before: Value) => void} [onChange] told that another tab has changed the open one
   */
  constructor(name, initial, holdsWork, onChange = () => {}) {
    this.#name = PREFIX + name;
    this.#holdsWork = holdsWork;
    this.#onChange = onChange;
    this.current = this.#newEntry(initial);
    try {
      this.#openLatest();
    } catch {
      // Storage is off, full or damaged. `set` says so if it matters.
    }
    addEventListener("storage", ({ key }) => key === this.current.key && this.catchUp());
    // A page that the browser had put to sleep is told of no changes.
    document.addEventListener("visibilitychange", () => this.catchUp());
  }

  get value() {
    return this.current.value;
  }

  /** Newest first. */
  get entries() {
    return this.withRemoved.filter(({ removed }) => !removed);
  }

  get withRemoved() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const entries = keys.filter((key) => key.startsWith(`${this.#name}.`)).flatMap((key) => this.#read(key) ?? []);
    return entries.sort((a, b) => b.changed - a.changed);
  }

  /** Takes up what another tab has made of the open one, and says whether there was anything. */
  catchUp() {
    const [before, newer] = [this.value, this.#newerVersion()];
    if (!newer) return false;
    this.current = newer;
    this.#onChange(before);
    return true;
  }

  /**
   * Changes the open one. If another tab has changed it unnoticed, both versions are kept.
   * @param {Value} value
   */
  set(value) {
    const { key, changed } = this.#newerVersion() ? this.#newEntry(value) : this.current;
    // Later than the last version, even if the clock is not.
    this.open({ key, changed: Math.max(Date.now(), changed + 1), value });
    if (this.#write()) return;
    this.#dropSpare(0);
    if (!this.#write()) warnOfNoStorage();
  }

  /**
   * Adds one and opens it.
   * @param {Value} value
   */
  begin(value) {
    this.#dropSpare(MAX_SPARE_ENTRIES);
    this.current = this.#newEntry(value);
    this.set(value);
  }

  /** @param {Entry<Value>} entry */
  open(entry) {
    this.current = entry;
    attempt(() => sessionStorage.setItem(`${this.#name}-open`, entry.key));
  }

  /**
   * An entry as it is now, since another tab may have changed it.
   * @param {Entry<Value>} entry
   */
  latest(entry) {
    return this.#read(entry.key) ?? entry;
  }

  /**
   * Removes one so that it can be brought back, or brings it back.
   * @param {Entry<Value>} entry
   * @param {boolean} isRemoved
   */
  setRemoved(entry, isRemoved) {
    // With storage too full even for the mark, removing has to make room.
    if (!this.#write({ ...this.latest(entry), removed: isRemoved ? Date.now() : undefined }) && isRemoved) {
      if (confirm("There is no room to keep this. Remove it for good?")) this.erase(entry);
    }
  }

  /** @param {Entry<Value>} entry */
  erase({ key }) {
    localStorage.removeItem(key);
  }

  /** @param {() => void} react told that another tab has changed any of them */
  onChangeElsewhere(react) {
    addEventListener("storage", ({ key }) => key?.startsWith(this.#name) === false || react());
    document.addEventListener("visibilitychange", react);
  }

  #openLatest() {
    // 0.1.0 kept a single value under the bare name: the latest of any tab, and this tab's own.
    for (const text of new Set([localStorage, sessionStorage].map((storage) => storage.getItem(this.#name)))) {
      const value = attempt(() => JSON.parse(text ?? "null"));
      if (!value) continue;
      this.open(this.#newEntry(value));
      // It is moved, not copied, since there may be no room for it twice.
      const holders = [localStorage, sessionStorage].filter((storage) => storage.getItem(this.#name) === text);
      holders.forEach((storage) => storage.removeItem(this.#name));
      if (this.#write()) continue;
      holders.forEach((storage) => storage.setItem(this.#name, text ?? ""));
      return;
    }
    const own = this.#read(sessionStorage.getItem(`${this.#name}-open`) ?? "");
    this.open(own && !own.removed ? own : (this.entries[0] ?? this.current));
  }

  /**
   * @param {Value} value
   * @returns {Entry<Value>}
   */
  #newEntry(value) {
    return { key: `${this.#name}.${Math.random().toString(36).slice(2)}`, changed: Date.now(), value };
  }

  #newerVersion() {
    const stored = this.#read(this.current.key);
    return stored && stored.changed > this.current.changed ? stored : undefined;
  }

  /**
   * @param {string} key
   * @returns {Entry<Value> | undefined}
   */
  #read(key) {
    const stored = attempt(() => JSON.parse(localStorage.getItem(key) ?? "null"));
    return stored?.value ? { ...stored, key } : undefined;
  }

  #write({ key, ...stored } = this.current) {
    return attempt(() => (localStorage.setItem(key, JSON.stringify(stored)), true));
  }

  /** @param {number} most with 0, all that were removed go too */
  #dropSpare(most) {
    const spare = this.entries.filter(({ key, value }) => key !== this.current.key && !this.#holdsWork(value));
    const oldest = most === 0 ? Infinity : Date.now() - REMOVED_KEPT_MS;
    const expired = this.withRemoved.filter(({ removed }) => removed && removed < oldest);
    [...spare.slice(most), ...expired].forEach((entry) => this.erase(entry));
  }
}

/**
 * Any use of storage throws where it is switched off or full.
 * @template Result
 * @param {() => Result} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
